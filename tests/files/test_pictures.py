import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files.pictures import as_shown, colours_of, open_picture, pictures_in

# pytest resets the filters with which the module quietens Pillow.
pytestmark = pytest.mark.filterwarnings(r"ignore:::PIL.TiffImagePlugin")

FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "HEIF", "AVIF"]
PAGE = np.full((48, 64), 220, np.uint8)
PAGE[8:40, 8:16] = PAGE[32:40, 8:32] = 30  # An L: no turn or flip leaves it the same.


def encoded(picture, file_format, **options):
    pillow_heif.register_heif_opener()
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()


def assert_shows(picture, expected):
    assert picture.mode in ("L", "RGB")
    assert picture.size == expected.shape[::-1]
    assert np.abs(np.asarray(picture.convert("L"), float) - expected).mean() < 3


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_content_decides_the_format(tmp_path, file_format):
    path = tmp_path / "misnamed.jpg"
    path.write_bytes(encoded(Image.fromarray(PAGE).convert("RGB"), file_format))
    assert_shows(open_picture(path), PAGE)


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "TIFF", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, PAGE[:, ::-1]),
        (3, np.rot90(PAGE, 2)),
        (4, PAGE[::-1]),
        (5, PAGE.T),
        (6, np.rot90(PAGE)),
        (7, np.rot90(PAGE, 2).T),
        (8, np.rot90(PAGE, -1)),
    ],
)
def test_orientation_is_applied_exactly_once(tmp_path, file_format, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / "turned"
    path.write_bytes(encoded(Image.fromarray(stored), file_format, exif=exif.tobytes()))
    assert_shows(open_picture(path), PAGE)
    assert_shows(open_picture(open_picture(path)), PAGE)


def test_flawed_exif_does_not_cost_the_picture():
    turn, resolution_as_text = (274, 3, 1, b"\6\0"), (282, 2, 3, b"72")
    tags = b"".join(struct.pack("<HHI4s", *tag) for tag in (turn, resolution_as_text))
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + tags + bytes(4)
    assert_shows(open_picture(encoded(Image.fromarray(np.rot90(PAGE)), "JPEG", exif=exif)), PAGE)
    assert_shows(open_picture(encoded(Image.fromarray(PAGE), "PNG", exif=b"no tags at all")), PAGE)


def test_a_deep_scan_with_zero_for_white_is_no_negative():
    negative = Image.fromarray((255 - PAGE).astype(np.uint16) * 257)
    black, white = (struct.pack("<HHIH", 262, 3, 1, zero_is) for zero_is in (1, 0))
    assert_shows(open_picture(encoded(negative, "TIFF").replace(black, white)), PAGE)


@pytest.mark.parametrize(
    ("picture", "file_format"),
    [
        (Image.fromarray(PAGE.astype(np.uint16) * 257), "PNG"),
        (Image.fromarray((PAGE.astype(np.uint16) * 257).astype(">u2")), "TIFF"),
        (Image.fromarray(PAGE.astype(np.uint16) * 16), "TIFF"),
        (Image.fromarray(PAGE.astype(np.int32)), "TIFF"),
        (Image.fromarray(PAGE / np.float32(255)), "TIFF"),
        (Image.fromarray(PAGE).convert("RGB").quantize(4), "PNG"),
        (Image.fromarray(PAGE).convert("CMYK"), "JPEG"),
        (Image.fromarray(PAGE).convert("RGB").convert("LAB"), "TIFF"),
        (Image.fromarray(PAGE).convert("LA"), "PNG"),
    ],
)
def test_every_depth_and_colour_model_looks_the_same(picture, file_format):
    assert_shows(open_picture(encoded(picture, file_format)), PAGE)


@pytest.mark.parametrize(
    "array", [PAGE, PAGE / 255, PAGE.astype(int), PAGE[..., None], np.dstack([PAGE] * 3)]
)
def test_arrays_keep_their_look(array):
    assert_shows(open_picture(array), PAGE)


@pytest.mark.parametrize(
    "array", [PAGE > 99, (PAGE > 99).astype(np.uint8), (PAGE > 99) * 2.0 - 1, (PAGE > 99) * 1.02]
)
def test_two_level_arrays_become_black_and_white(array):
    assert_shows(open_picture(array), (PAGE > 99) * 255)


def test_each_page_of_a_tiff_is_its_own_copy():
    first, second = Image.fromarray(PAGE), Image.fromarray(255 - PAGE)
    with Image.open(io.BytesIO(encoded(first, "TIFF", append_images=[second]))) as file:
        shown = as_shown(file)
        file.seek(1)
        assert_shows(as_shown(file), 255 - PAGE)
    assert_shows(shown, PAGE)


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("kept", [0.01, 0.5, 0.9])
def test_a_truncated_file_is_refused(rng, file_format, kept):
    noise = Image.fromarray(rng.integers(0, 256, (64, 64, 3), np.uint8))
    data = encoded(noise, file_format)
    with pytest.raises(InputError, match=r"^upload: .*(cut short|not a whole)"):
        open_picture(data[: int(len(data) * kept)], "upload")


@pytest.mark.parametrize("file_format", FORMATS)
def test_damage_gives_a_picture_or_our_own_error(rng, file_format):
    exif = Image.Exif()
    exif[0x0112] = 6
    whole = encoded(Image.fromarray(PAGE), file_format, exif=exif.tobytes())
    refusals = 0
    for place in range(0, 120, 2):
        data = bytearray(whole)
        data[place] = rng.integers(256)
        try:
            assert open_picture(bytes(data)).mode in ("L", "RGB")
        except InputError:
            refusals += 1
    assert refusals


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"7\n", "not a whole PNG"),
        (encoded(Image.fromarray(PAGE), "GIF"), "not a whole PNG"),
        (np.zeros(784), r"shape \(784,\)"),
        (np.zeros((0, 5)), "no pixels"),
        (np.full((4, 4), np.nan), "NaN"),
    ],
)
def test_what_is_no_picture_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        open_picture(source)


def test_missing_files_empty_files_and_folders_are_named(tmp_path):
    (tmp_path / "empty.png").touch()
    for name, cause in [("none.png", "no such file"), ("empty.png", "is empty"), ("", "a folder")]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            open_picture(tmp_path / name)


@pytest.mark.parametrize(
    ("size", "cause"), [((16320, 12240), "cut short"), ((16000, 16000), "250 megapixels")]
)
def test_the_limit_is_read_from_the_header_and_admits_a_200_megapixel_phone(size, cause):
    png = encoded(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + png[24:29]
    with pytest.raises(InputError, match=cause):
        open_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:43])


def test_importing_leaves_pillow_s_limit_alone():
    script = """
from PIL import Image
before = Image.MAX_IMAGE_PIXELS
from numerink import read
assert Image.MAX_IMAGE_PIXELS == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "TIFF", "HEIF", "AVIF"])
def test_a_picture_over_pillow_s_limit_opens_and_the_limit_stays(file_format, monkeypatch):
    content = encoded(Image.fromarray(PAGE).convert("RGB"), file_format)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert_shows(open_picture(content), PAGE)
    assert Image.MAX_IMAGE_PIXELS == 100


def test_pictures_are_listed_in_natural_order_without_clutter(tmp_path):
    wanted = ["a2.PNG", "A10.heic", "b/1.jpg", "b/c/1.tif"]
    for name in [
        *wanted,
        ".hidden.png",
        "notes.txt",
        ".cache/1.png",
        "__MACOSX/1.png",
        "@eaDir/1.jpg",
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(pictures_in(tmp_path)) == [tmp_path / name for name in wanted]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_linked_folder_is_listed_once(tmp_path):
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
    (tmp_path / "there/1.png").touch()
    for name, target in {"a": "there", "b": "there", "c": "here", "d": "here/d"}.items():
        (tmp_path / "here" / name).symlink_to(tmp_path / target)
    assert list(pictures_in(tmp_path / "here")) == [tmp_path / "here/a/1.png"]


def test_an_ordinary_picture_needs_no_slow_import(tmp_path):
    Image.fromarray(PAGE).save(tmp_path / "page.png")
    script = (
        "import sys, numerink.files.datasets, numerink.files.pictures as p;"
        "p.open_picture('page.png'); print({'pillow_heif', 'cv2', 'pooch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"set()"


@pytest.mark.parametrize("shape", [(1, 1), (700, 301), (513, 400, 3), (3, 100_001, 3)])
def test_colours_equal_pillows_own(shape):
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, shape, np.uint8))
    assert np.array_equal(colours_of(picture), picture.convert("RGB"))
