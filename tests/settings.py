"""The real settings, cut off from the developer's own environment and data."""

import atexit
import os
import shutil
import tempfile

from tests.support.servers import UNTHROTTLED, is_site_variable

for _name in list(filter(is_site_variable, os.environ)):
    del os.environ[_name]
os.environ.update(UNTHROTTLED)
os.environ["TICKTABLE_DATA"] = tempfile.mkdtemp(prefix="ticktable-tests-")
atexit.register(shutil.rmtree, os.environ["TICKTABLE_DATA"], ignore_errors=True)
# From tests.on_postgresql. Each of pytest's workers makes a database of its own there.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, MIDDLEWARE, USES_SQLITE  # noqa: E402

SECRET_KEY = "for tests only"
SECRET_KEY_FILE = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test client would scan all static files as it starts. The fixture `static_files` puts this back.
STATIC_MIDDLEWARE = "config.middleware.static_files.StaticMiddleware"
MIDDLEWARE = [name for name in MIDDLEWARE if name != STATIC_MIDDLEWARE]
if USES_SQLITE:
    # In a file, threads lock and wait as they do in play. In memory they would fail instead.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
