"""The manual's Python and commands run, and its links lead somewhere."""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(name, language):
    text = (ROOT / f"{name}.md").read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return "\n".join(found)


@pytest.mark.parametrize("name", ["README", "docs/reading", "docs/digits", "docs/engine"])
def test_snippets_run(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(blocks(name, "python"), {})


@pytest.mark.parametrize("name", ["docs/basics", "docs/how-a-network-learns", "docs/estimators"])
def test_snippets_print_as_shown(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    snippets = doctest.DocTestParser().get_doctest(blocks(name, "python"), {}, name, None, 0)
    results = doctest.DocTestRunner(verbose=False).run(snippets)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("name", ["docs/basics", "docs/labs"])
def test_commands_print_as_shown(name, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "examples")
    answered = re.findall(r"\$ numerink (.*)\n((?:[^$\n].*\n)+)", blocks(name, "console"))
    assert answered
    for arguments, shown in answered:
        command = f'"{sys.executable}" -m numerink {arguments}'
        assert subprocess.check_output(command, shell=True, cwd=tmp_path, text=True) == shown


def test_the_index_of_topics_names_what_each_file_defines():
    text = (ROOT / "docs/topics.md").read_text(encoding="utf-8")
    rows = re.findall(r"\(\.\./(\S+\.py)\): ([^|]*)", text)
    assert rows
    for file, names in rows:
        defined = re.findall(r"(?:def|class) (\w+)", (ROOT / file).read_text(encoding="utf-8"))
        assert set(re.findall(r"\w+", names)) <= set(defined)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
