import cv2
import numpy as np
import pytest
from drawing import written
from PIL import Image

import numerink
from numerink import InputError
from numerink.files.labelled import read_labels
from numerink.numbers import digits_of
from numerink.page import Candidate
from numerink.reader.evaluation import evaluate_reader, number_of
from numerink.reader.model import Reader, load_reader
from numerink.reader.pages import PageReader
from numerink.reader.teaching import Teaching, _with_signs, load_examples


def field(text):
    return written(text, (30 + 22 * len(text), 48), (12, 2), 36)


def labelled_folder(folder, shown, labels=None):
    for number, text in enumerate(shown):
        Image.fromarray(field(text)).save(folder / f"{number}.png")
    rows = [f"{number}.png\t{label}\n" for number, label in enumerate(labels or shown)]
    (folder / "labels.tsv").write_text("file\ttext\n" + "".join(rows), encoding="utf-8")
    return folder


def taught(examples):
    teaching = Teaching(load_reader(), examples)
    shares = [progress.steps_taken / progress.steps_planned for progress in teaching.run()]
    assert (shares, shares[-1]) == (sorted(shares), 1)
    return teaching.result()


def test_twenty_examples_teach_a_new_shape_and_the_rest_is_kept(rng, tmp_path):
    """This writer's 9 looks like a P, and they never write 0, 1, 6, 7 or 8."""
    labels = ["".join(rng.permutation(["9", *rng.choice(list("2345"), 2)])) for _ in range(20)]
    result = taught([(field(label.replace("9", "P")), label) for label in labels])
    assert (result.is_better, result.held_out) == (True, 4)
    assert result.accuracy_after > result.accuracy_before

    assert "too few to tell" in result.summary

    result.reader.save(tmp_path / "mine")
    mine = load_reader(tmp_path / "mine")
    for reader in mine, Reader(mine.net), Reader(mine.second):
        found = reader.recognise([field("4P2"), field("106.78")])
        assert [candidates[0].text for candidates in found] == ["492", "106.78"]


def test_a_worse_model_is_not_handed_back():
    teaching = Teaching(load_reader(), [(field(str(n)), str(n)) for n in range(20, 40)])
    teaching.student.net.layers[-1].w *= -1
    result = teaching.result()
    assert not result.is_better
    np.testing.assert_equal(result.reader.net.arrays(), load_reader().net.arrays())


@pytest.mark.parametrize(
    ("label", "seen", "compared", "learnt"),
    [
        ("1500", "1.500.-", digits_of, "1.500.-"),
        ("1500", "1.600", digits_of, "1.500"),
        ("1500", "150", digits_of, "1500"),
        ("125", "12.5", number_of, "125"),
        ("12,5", "12.5-", number_of, "12,5-"),
        ("", "?", digits_of, ""),
    ],
)
def test_marks_are_kept_only_where_the_labeller_never_types_them(label, seen, compared, learnt):
    assert _with_signs(label, [Candidate(seen, 1)], compared) == learnt


@pytest.mark.parametrize(("pointed", "right"), [(1, 10), (5, 15)])
def test_a_mark_is_a_mistake_unless_the_labels_leave_marks_out(tmp_path, pointed, right):
    written, labels = ["27"] * 10 + ["1.5"] * pointed, ["27"] * 10 + ["15"] * pointed
    pictures = read_labels(labelled_folder(tmp_path, written, labels))
    assert evaluate_reader(PageReader(), pictures).accuracy == pytest.approx(right / len(labels))


@pytest.mark.parametrize(("pointed", "learnt"), [(1, {"15"}), (8, {"1.5"})])
def test_a_rare_mark_that_no_label_has_is_unlearnt(pointed, learnt):
    examples = [(field(str(n)), str(n)) for n in range(20, 50)] + [(field("1.5"), "15")] * pointed
    teaching = Teaching(load_reader(), examples)
    assert {text for _, text in teaching.to_learn if text in ("15", "1.5")} == learnt


def test_a_grown_folder_does_not_test_on_what_was_learnt():
    examples = [(field(str(n)), str(n)) for n in range(100, 300)]
    first, grown = Teaching(load_reader(), examples[:100]), Teaching(load_reader(), examples)
    assert len({t for _, t in first.to_learn} & {t for _, t in grown.held_out}) <= 6


def test_bad_labels_are_named_with_their_line(tmp_path):
    with pytest.raises(InputError, match=r"labels.tsv, line 3: the reader cannot write 'k'"):
        load_examples(labelled_folder(tmp_path, ["1", "2"], ["1", "2kg"]))
    with pytest.raises(InputError, match="there are 2 examples; label at least 20"):
        load_examples(labelled_folder(tmp_path, ["1", "2"]))
    (tmp_path / "1.png").unlink()
    with pytest.raises(InputError, match="line 3: there is no picture"):
        load_examples(tmp_path)


def test_labels_as_a_spreadsheet_saves_them(tmp_path):
    labelled_folder(tmp_path, ["1", "2"])
    saved = '\ufeffMy labels;\r\n;\r\nText;File\r\n"01,5";0.png\r\n;\r\n;1.png\r\n'
    (tmp_path / "labels.tsv").write_bytes(saved.encode())
    assert [(p.path.name, p.text) for p in read_labels(tmp_path)] == [
        ("0.png", "01,5"),
        ("1.png", ""),
    ]


def test_evaluation_counts_what_is_wrong_and_accepted(tmp_path):
    folder = labelled_folder(tmp_path, ["23", "4.5", "", "67"], ["23", "4,5", "", "68"])
    result = evaluate_reader(PageReader(), read_labels(folder))
    assert (result.accuracy, result.accepted, result.wrong_among_accepted) == (0.75, 1, 0.25)
    assert [(mistake.label, mistake.read) for mistake in result.worst_mistakes] == [("68", "67")]


def test_each_threshold_accepts_what_reading_with_it_does(tmp_path, rng):
    folder = labelled_folder(tmp_path, [str(number) for number in range(20, 50)])
    for path in folder.glob("*.png"):
        grey = cv2.blur(np.asarray(Image.open(path)), (int(rng.integers(5, 16)),) * 2)
        Image.fromarray(grey).save(path)
    cuts = evaluate_reader(PageReader(), read_labels(folder)).cuts[::3]
    assert len({cut.accepted for cut in cuts}) > 1
    for cut in cuts:
        pages = [
            numerink.read(path, threshold=cut.threshold, words=False)
            for path in folder.glob("*.png")
        ]
        assert cut.accepted == np.mean([all(r.status != "review" for r in page) for page in pages])
