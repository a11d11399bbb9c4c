import io
import re
import struct
import zlib
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from fpdf import FPDF
from made_up import save_shades
from PIL import Image, PngImagePlugin, TiffImagePlugin

from numerink.errors import InputError
from numerink.files.documents import PageOpener, open_document, opening


def pages_in(source):
    with open_document(source) as document:
        return [document.page(number + 1) for number in range(document.page_count)]


def shade_of(page):
    return page.picture.convert("L").getpixel((10, 10))


def tiff_of(*frames):
    """From pairs of a picture and its options."""
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for picture, options in frames:
            picture.save(writer, "TIFF", **options)
            writer.newFrame()
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_every_page_comes_by_path_and_by_bytes_whatever_the_ending(tmp_path, name):
    save_shades(tmp_path / name, 10, 120, 230)
    path = (tmp_path / name).rename(tmp_path / "wrong.jpg")
    for source in (path, path.read_bytes()):
        assert [shade_of(page) for page in pages_in(source)] == pytest.approx([10, 120, 230], abs=1)


def test_a_picture_that_mentions_a_pdf_is_a_picture(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Source", "%PDF-1.4")
    Image.new("L", (20, 20), 77).save(tmp_path / "a.png", pnginfo=notes)
    (page,) = pages_in(tmp_path / "a.png")
    assert (shade_of(page), page.dpi) == (77, None)


@pytest.mark.parametrize(
    ("points", "dpi", "pixels"), [((144, 72), 300, (600, 300)), ((4000, 40), 90, (5000, 50))]
)
def test_a_pdf_is_drawn_at_300_dpi_unless_its_page_is_huge(points, dpi, pixels):
    pdf = FPDF(unit="pt", format=points)
    pdf.add_page()
    (page,) = pages_in(bytes(pdf.output()))
    assert page.dpi == dpi
    assert page.picture.size == pytest.approx(pixels, abs=1)


def test_a_turned_pdf_page_is_as_a_viewer_shows_it(tmp_path):
    with closing(pypdfium2.PdfDocument.new()) as pdf:
        pdf.new_page(144, 72).set_rotation(90)
        pdf.save(tmp_path / "a.pdf")
    assert pages_in(tmp_path / "a.pdf")[0].picture.size == pytest.approx((300, 600), abs=1)


def test_encrypted_and_damaged_pdfs_are_told_apart():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_encryption(owner_password="owner", user_password="user")
    with pytest.raises(InputError, match="encrypted"):
        pages_in(bytes(pdf.output()))
    with pytest.raises(InputError, match="damaged"):
        pages_in(b"%PDF-1.7\nand no more")


@pytest.mark.parametrize(
    ("whole", "damaged", "message"),
    [
        (b"\xff\xd8\xff", b"abc", "is damaged"),
        (b"/Width 2000\n/Height 2000", b"/Width 20000/Height 20000", "megapixels"),
    ],
)
def test_a_scan_that_cannot_be_drawn_is_no_blank_page(whole, damaged, message):
    file = io.BytesIO()
    Image.new("L", (2000, 2000), 90).save(file, "PDF", resolution=3000)
    assert shade_of(pages_in(file.getvalue())[0]) == 90
    with pytest.raises(InputError, match=f"page 1: .*{message}"):
        pages_in(file.getvalue().replace(whole, damaged))


def pdf_with_scan(data, filters, entries=b"/BitsPerComponent 8"):
    """PDFium finds the objects without a table of them."""
    return b"""%%PDF-1.5
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 48 48]/Contents 4 0 R
/Resources<</XObject<</Scan 5 0 R>> >> >> endobj
4 0 obj <</Length 25>> stream
48 0 0 48 0 0 cm /Scan Do
endstream endobj
5 0 obj <</Subtype/Image/Width 200/Height 200/ColorSpace/DeviceGray%s
/Filter[%s]/Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
%%%%EOF
""" % (entries, filters, len(data), data)


@pytest.mark.parametrize("kind", ["JPEG", "progressive", "zipped JPEG", "JPEG2000", "zipped"])
def test_a_scan_that_is_cut_short_is_an_error(kind, rng):
    scan, file = Image.fromarray(rng.integers(0, 99, (200, 200), np.uint8)), io.BytesIO()
    scan.save(file, "JPEG2000" if kind == "JPEG2000" else "JPEG", progressive=kind == "progressive")
    data, filters = {
        "JPEG": (file.getvalue()[:-2], b"/DCTDecode"),  # Without its end marker.
        "JPEG2000": (file.getvalue(), b"/JPXDecode"),
        "zipped JPEG": (zlib.compress(file.getvalue()), b"/FlateDecode/DCTDecode"),
        "zipped": (zlib.compress(scan.tobytes())[:-4], b"/FlateDecode"),  # Without its checksum.
    }.get(kind, (file.getvalue(), b"/DCTDecode"))
    (page,) = pages_in(pdf_with_scan(data, filters))
    assert np.mean(page.picture) == pytest.approx(49, abs=2)
    with pytest.raises(InputError, match=r"page 1: .* (cut short|damaged)"):
        pages_in(pdf_with_scan(data[: len(data) * 2 // 3], filters))


def fax_of(ink, compression, options=0):
    """Code a picture by libtiff, and leave off Group 4's end of block, as some scanners do."""
    file = io.BytesIO()
    Image.fromarray(ink).save(file, "TIFF", compression=compression, tiffinfo={292: options})
    tags = Image.open(file).tag_v2
    data = file.getvalue()[tags[273][0] :][: tags[279][0]]
    bits = "".join(f"{byte:08b}" for byte in data)
    bits = re.sub("(0{11}1){2}0*$", "", bits) if compression == "group4" else bits
    return np.packbits([int(bit) for bit in bits]).tobytes()


@pytest.mark.parametrize("foot", [slice(0), slice(120, None)], ids=["full", "blank foot"])
@pytest.mark.parametrize("polarity", [b"", b"/BlackIs1 true"])
@pytest.mark.parametrize(
    ("compression", "options", "coding"),
    [
        ("group4", 0, b"/K -1"),
        ("group3", 0, b"/K 0"),
        ("group3", 1, b"/K 2"),
        ("tiff_ccitt", 0, b"/K 0/EncodedByteAlign true"),
    ],
)
def test_a_fax_that_is_cut_short_is_an_error(compression, options, coding, polarity, foot, rng):
    ink = rng.random((200, 200)) < 0.1
    ink[foot] = False
    data = fax_of(ink, compression, options)
    entries = b"/BitsPerComponent 1/DecodeParms[<</Columns 200%s>>]" % (coding + polarity)
    (page,) = pages_in(pdf_with_scan(data, b"/CCITTFaxDecode", entries))
    assert np.mean(page.picture) == pytest.approx(255 * np.mean(ink == bool(polarity)), abs=3)
    for share in 0.2, 0.5, 0.9:
        with pytest.raises(InputError, match=r"page 1: .* cut short"):
            pages_in(pdf_with_scan(data[: int(share * len(data))], b"/CCITTFaxDecode", entries))


def test_a_jbig2_scan_that_is_cut_short_is_an_error(rng):
    ink = rng.random((200, 200)) < 0.1
    about_page = struct.pack(">4IBH", 200, 200, 0, 0, 0, 0)
    region = struct.pack(">4IBB", 200, 200, 0, 0, 0, 1) + fax_of(ink, "group4")
    data = b"".join(
        struct.pack(">IBBBI", number, kind, 0, 1, len(body)) + body
        for number, (kind, body) in enumerate([(48, about_page), (38, region)])
    )
    (page,) = pages_in(pdf_with_scan(data + b"\r\n", b"/JBIG2Decode", b"/BitsPerComponent 1"))
    assert np.mean(page.picture) == pytest.approx(255 * np.mean(~ink), abs=3)
    with pytest.raises(InputError, match=r"page 1: .* cut short"):
        pages_in(pdf_with_scan(data[: len(data) // 2], b"/JBIG2Decode", b"/BitsPerComponent 1"))


def test_a_pdf_that_opens_though_it_breaks_off_gives_no_blank_page():
    """A linearised PDF has a trailer at its start too."""
    whole = pdf_with_scan(bytes(200 * 200), b"")
    whole = whole.replace(b"1 0 obj", b"trailer <</Root 1 0 R>>\n%%EOF\n1 0 obj")
    assert shade_of(pages_in(whole + bytes(9000))[0]) == 0  # Some scanners pad their files.
    for length in 1000, 30_000:
        with pytest.raises(InputError, match="the PDF is cut short"):
            pages_in(whole[:length])


@pytest.mark.parametrize(
    ("dpi", "orientation", "size"),
    [
        ((200, 100), 1, (60, 40)),
        ((100, 200), 1, (120, 20)),
        ((200, 100), 6, (40, 60)),
        ((204, 196), 1, (60, 20)),
    ],
)
def test_a_fax_is_stretched_back(dpi, orientation, size):
    options = {"dpi": dpi, "tiffinfo": {274: orientation}, "compression": "group3"}
    with open_document(tiff_of((Image.new("1", (60, 20)), options))) as document:
        assert [document.page(1).picture.size for _ in range(2)] == [size, size]


def test_tiff_pages_keep_their_own_size_mode_and_turn_and_previews_are_left_out(rng):
    colour = Image.fromarray(rng.integers(0, 256, (30, 50, 3), np.uint8))
    palette, fax, grey = colour.quantize(8), colour.convert("1"), colour.convert("L")
    data = tiff_of(
        (palette, {}),
        (grey.resize((5, 3)), {"tiffinfo": {254: 1}}),
        (grey, {"tiffinfo": {274: 6}}),
        (grey, {}),
        (fax, {"compression": "group4"}),
        (colour, {"compression": "tiff_lzw"}),
    )
    expected = [
        palette.convert("RGB"),
        grey.rotate(-90, expand=True),
        grey,
        fax.convert("L"),
        colour,
    ]
    with open_document(data) as document:
        assert document.page_count == 5
        for number in (1, 2, 3, 4, 5, 2, 2, 1, 3):
            np.testing.assert_array_equal(document.page(number).picture, expected[number - 1])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("compression", [None, "tiff_lzw"])
def test_a_tiff_cut_anywhere_never_loses_a_page_in_silence(compression):
    shades = [50, 100, 150]
    data = tiff_of(*((Image.new("L", (12, 12), s), {"compression": compression}) for s in shades))
    refusals = 0
    for length in range(1, len(data)):
        try:
            assert [shade_of(page) for page in pages_in(data[:length])] == shades
        except InputError:
            refusals += 1
    assert refusals > len(data) * 0.9


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "MAX_PAGES", 2)
    with pytest.raises(InputError, match=r"a\.pdf: the file has more than 2 pages"):
        pages_in(save_shades(tmp_path / "a.pdf", 1, 2, 3))


def test_the_opener_moves_between_files_and_survives_a_bad_one(tmp_path):
    first, second = save_shades(tmp_path / "a.tif", 1, 2), save_shades(tmp_path / "b.png", 3)
    with closing(PageOpener()) as opener:
        assert shade_of(opener.page(first, 2)) == 2
        with pytest.raises(InputError, match="has changed"):
            opener.page(second, 2)
        assert shade_of(opener.page(first, 1)) == 1
