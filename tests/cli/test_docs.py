"""Run the manual's examples, page by page, and follow its links.

A `console` block holds commands, each followed by lines that must occur in its output, where `...`
matches anything. A `python` block is executed. A block with a `title` is saved under that name.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md")]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda p: str(p.relative_to(ROOT)))


def squeezed(text):
    return re.sub(" +", " ", text).strip()


def run_console(cli, text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected = example.splitlines()
        words = shlex.split(command, comments=True)
        if words[:2] == ["python3", "run.py"]:
            words[:2] = ["shatterproof"]
        assert words[0] == "shatterproof", command
        finished = cli(*words[1:])
        printed = squeezed(finished.out + finished.err)
        assert expected or finished.code == 0, (command, printed)
        for line in expected:
            pattern = ".*".join(map(re.escape, squeezed(line).split("...")))
            assert re.search(pattern, printed), (command, line, printed)


@each_page
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    for folder in ("examples", "certificates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "example"}
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(text)
        elif language == "console":
            run_console(cli, text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)  # noqa: S102


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\(([^)#:\s]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text())
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, (target, anchor)
