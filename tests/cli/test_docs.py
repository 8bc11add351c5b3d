"""Run the manual's examples, page by page, and follow its links.

A `console` block holds commands, each followed by lines that must occur in its output, where `...`
matches anything. A `python` block is executed. A block with a `title` is saved under that name.
A block below `<!-- source: PATH -->` is a quotation from that file.
"""

import ast
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md"), *ROOT.glob("docs/*/*.md")]
NOTEBOOK = ROOT / "examples/tour.ipynb"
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


def cells(kind):
    notebook = json.loads(NOTEBOOK.read_text())
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


def test_the_notebook_runs(tmp_path, monkeypatch):
    """As in Jupyter, a cell's last value is displayed."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for cell in cells("code"):
        code = ast.parse(cell)
        last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else ast.parse("None")
        exec(compile(code, NOTEBOOK.name, "exec"), names)  # noqa: S102
        shown = eval(ast.unparse(last), names)  # noqa: S307
        display = getattr(shown, "_repr_html_", getattr(shown, "_repr_svg_", shown.__repr__))
        assert " object at 0x" not in display(), cell


@pytest.mark.parametrize("page", [*sorted(PAGES), NOTEBOOK], ids=lambda p: str(p.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    prose = "".join(cells("markdown")) if page == NOTEBOOK else BLOCK.sub("", page.read_text())
    for target, anchor in re.findall(r"\]\(([^)#:\s]*)(?:#([^)]*))?\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", BLOCK.sub("", file.read_text()), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert slugs.count(anchor) == 1, (target, anchor)


def test_the_pages_that_the_source_names_exist():
    folders = "src verify encodings tests examples benchmarks lean/Checker lean/Shatterproof"
    files = [file for folder in folders.split() for file in (ROOT / folder).rglob("*.*")]
    named = {
        (file, page)
        for file in [*files, *ROOT.glob("lean/*.lean")]
        if file.suffix in (".py", ".lean", ".toml", ".js")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text())
    }
    assert named
    assert [(file, page) for file, page in named if not (ROOT / page).exists()] == []


def test_the_quoted_source_is_in_its_file():
    quoted = [part for page in PAGES for part in page.read_text().split("<!-- source: ")[1:]]
    assert quoted
    for part in quoted:
        path, _, below = part.partition(" -->\n")
        assert BLOCK.match(below)[3] in (ROOT / path).read_text(), path
