"""Pictures are scaled down in strips, one picture at a time."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import current_thread

import pytest
from PIL import ExifTags, Image, ImageChops

from combat import pictures
from combat.services.core.errors import Malformed
from tests.support.counting import count_calls
from tests.support.large_inputs import plain_picture


def as_file(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
def test_strips_leave_no_seam_and_no_whole_copy_is_made(mode, monkeypatch):
    image = Image.radial_gradient("L").resize((700, 1100)).convert(mode)
    whole, data = image.convert("RGBA" if mode == "RGBA" else "RGB").resize((191, 300)), as_file(image)
    saved, converted = (count_calls(monkeypatch, Image.Image, name) for name in ("save", "convert"))
    pictures.reencode(data, 300)
    assert max(high for _, high in ImageChops.difference(saved[0][0], whole).getextrema()) <= 1
    assert max(each[0].height for each in converted) <= 300


def test_pictures_take_turns(monkeypatch):
    threads, new = set(), Image.new
    data = plain_picture(500)
    monkeypatch.setattr(Image, "new", lambda *each: threads.add(current_thread()) or new(*each))
    with ThreadPoolExecutor(3) as pool:
        assert {each.width for each in pool.map(pictures.reencode, [data] * 3, [100] * 3)} == {100}
    assert len(threads) == 1


def test_a_photo_is_turned_upright_and_a_portrait_is_cut_from_the_middle():
    photo, exif = Image.new("RGB", (90, 30), "red"), Image.Exif()
    photo.paste("blue", (30, 0, 60, 30))
    exif[ExifTags.Base.Orientation] = 6
    data = as_file(photo, "JPEG", exif=exif)
    upright = Image.open(BytesIO(pictures.reencode(data, 60).data))
    assert (upright.size, dict(upright.getexif())) == ((20, 60), {})
    red, _, blue = Image.open(BytesIO(pictures.reencode(data, 20, square=True).data)).getpixel((10, 10))
    assert blue > 200 > red


def test_a_picture_too_long_to_cut_into_strips_is_refused():
    with pytest.raises(Malformed, match="30,000 pixels to a side"):
        pictures.reencode(as_file(Image.new("1", (30_001, 1))), 100)
