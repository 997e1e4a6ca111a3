"""Renders each page as the first of a process, and then the pages with maps. `test_first_page` runs it."""

import json
import os
import sys
import traceback

import django
from django.conf import settings
from django.db import connections
from django.test import Client
from jinja2 import FileSystemBytecodeCache


def render(cookie, paths):
    client = Client(headers={"host": "localhost"})
    client.cookies[settings.SESSION_COOKIE_NAME] = cookie
    for path in paths:
        response = client.get(path)
        assert response.status_code < 400, f"{path} answers {response.status_code}"
        assert b"can't be shown" not in getattr(response, "content", b""), f"{path} can't be shown"


def main():
    # The processes share compiled templates, and nothing else.
    settings.TEMPLATES[0]["OPTIONS"]["bytecode_cache"] = FileSystemBytecodeCache(str(settings.DATA_DIR))
    django.setup()
    # Loaded here, as a server loads them before its first request.
    __import__(settings.ROOT_URLCONF)
    connections.close_all()
    failed = []
    for cookie, paths in json.load(sys.stdin):
        if not (child := os.fork()):
            try:
                render(cookie, paths)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            failed.append(paths[0])
    sys.exit(f"Failed as the first page: {failed}" if failed else 0)


if __name__ == "__main__":
    main()
