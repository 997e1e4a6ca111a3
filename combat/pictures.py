"""Uploaded pictures, re-encoded so that nothing but their pixels survives."""

import warnings
from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageOps

from combat.services.core.errors import Malformed

LARGEST_FILE = 50 * 1024 * 1024
MOST_PIXELS = 50_000_000
PORTRAIT_SIDE, MAP_SIDE = 256, 3072
CONTENT_TYPE = "image/webp"


@dataclass(frozen=True)
class EncodedPicture:
    data: bytes
    width: int
    height: int


def reencode(data: bytes, longest_side: int, square: bool = False) -> EncodedPicture:
    """Raises `Malformed`. The size is judged from the header, before any pixel is decoded."""
    if len(data) > LARGEST_FILE:
        raise Malformed(f"a picture may be {LARGEST_FILE // 2**20} MB at most")
    too_large = Malformed(f"a picture may have {MOST_PIXELS // 10**6} megapixels at most")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            opened = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF"))
        if opened.width * opened.height > MOST_PIXELS:
            raise too_large
        opened.draft("RGB", (longest_side, longest_side))
        image = ImageOps.exif_transpose(opened).convert("RGBA" if opened.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except Malformed:
        raise
    except (OSError, SyntaxError, ValueError):
        raise Malformed("that isn't a PNG, JPEG, WebP or GIF picture, or it is damaged") from None
    if square:
        image = ImageOps.fit(image, (min(longest_side, *image.size),) * 2)
    image.thumbnail((longest_side, longest_side))
    encoded = BytesIO()
    image.save(encoded, "WEBP", quality=80, method=2)
    return EncodedPicture(encoded.getvalue(), image.width, image.height)
