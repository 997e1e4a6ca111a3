"""How large a request or a socket's message may be."""

from django.conf import settings
from django.urls import Resolver404, resolve

from combat import pictures
from combat.presses.press import LARGEST_PRESS
from combat.transfer.campaign_file import limited_zip

MB = 2**20
LARGEST_FORM: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# A character takes up to four bytes.
LARGEST_MESSAGE = 4 * LARGEST_PRESS
MOST_WAITING_MESSAGES = 500
# The routes that take a file, by name.
UPLOADS = {
    "import_campaign": limited_zip.LARGEST_FILE,
    **dict.fromkeys(("import", "map_editor", "character", "new_character"), pictures.LARGEST_FILE),
}


def largest_body(path: str) -> int:
    try:
        return LARGEST_FORM + UPLOADS.get(resolve(path).url_name or "", 0)
    except Resolver404:
        return LARGEST_FORM
