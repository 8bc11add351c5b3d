"""An explanation, as plain text or as LaTeX. All that it holds is text, in both."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shatterproof.report.latex import latex_text
from shatterproof.report.tables import one_line
from shatterproof_model.errors import InputError, brief

WIDTH, MOST_ITEMS, LONGEST_ITEM = 92, 40, 400

Block = str | list[str]  # a paragraph or a list. An item is nested by two spaces for each level
Blocks = Iterator[Block]


def listed(items: Iterable[object], total: int) -> list[str]:
    """The first items, and how many are left out."""
    texts = map(str, itertools.islice(items, MOST_ITEMS))
    kept = [text if len(text) <= LONGEST_ITEM else text[:LONGEST_ITEM] + "…" for text in texts]
    return kept + [f"… and {total - len(kept)} more"] * (total > len(kept))


def check_format(format: str) -> None:
    if format not in ("text", "latex"):
        raise InputError(f"the format must be text or latex, not {brief(format)}")


@dataclass(frozen=True, repr=False)
class Explanation:
    title: str
    sections: dict[str, list[Block]]
    verified: bool  # the checker accepted every side that is claimed

    def render(self, format: str = "text") -> str:
        check_format(format)
        return self.text() if format == "text" else self.latex()

    def text(self) -> str:
        def wrap(text: str, first: str = "", later: str = "") -> str:
            wrapper = textwrap.TextWrapper(WIDTH, first, later, break_on_hyphens=False)
            return wrapper.fill(one_line(text))

        def item(text: str) -> str:
            margin = "  " * (1 + _level(text))
            return wrap(text.lstrip(), margin + "- ", margin + "  ")

        parts = [wrap(self.title)]
        for heading, blocks in self.sections.items():
            parts.append(f"{heading}\n{'-' * len(heading)}")
            parts += [wrap(b) if isinstance(b, str) else "\n".join(map(item, b)) for b in blocks]
        return "\n\n".join(filter(None, parts))

    def latex(self) -> str:
        """A section for `\\input`. It needs no package."""

        def plain(text: str) -> str:
            return latex_text(one_line(text))

        def items(texts: list[str]) -> str:
            lines = (rf"\item\leftskip{_level(t)}em\relax {plain(t.lstrip())}" for t in texts)
            return "\n".join([r"\begin{itemize}\raggedright\itemsep0pt", *lines, r"\end{itemize}"])

        parts = [rf"\section*{{\raggedright {plain(self.title)}}}"]
        for heading, blocks in self.sections.items():
            parts.append(rf"\subsection*{{{heading}}}")
            parts += [plain(b) if isinstance(b, str) else items(b) for b in blocks if b]
        return "\n\n".join(parts)

    __str__ = __repr__ = text


def _level(item: str) -> int:
    return min(8, (len(item) - len(item.lstrip(" "))) // 2)
