"""How a state looks: a strip of cells if it is made of bits, and otherwise its name."""

import textwrap
from collections import Counter
from collections.abc import Iterable

from shatterproof.pictures.canvas import FAINT, FORK, INK, MUTED, PAPER, Canvas, shorten, text_width
from shatterproof.report.tables import one_line
from shatterproof.words.titles import vector_sum
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import State, vector

LINE_LENGTH, MOST_LINES, LINE_HEIGHT = 28, 4, 13  # of a name


def is_binary(cls: FunctionClass) -> bool:
    return cls.base == 2 and not cls.captions.values


def names_of(cls: FunctionClass, states: Iterable[State]) -> dict[State, list[str]]:
    """Each state's name, in lines. Those that would still look alike are numbered."""

    def lines(state: State) -> list[str]:
        sparse = cls.linear and (cls.n > 6 or max(map(abs, vector(state))) >> 200)
        name = one_line(vector_sum(enumerate(vector(state))) if sparse else cls.show(state))
        return textwrap.wrap(shorten(name, LINE_LENGTH * MOST_LINES), LINE_LENGTH) or [""]

    def look(name: list[str]) -> str:
        return "".join("".join(name).split())

    names = {state: lines(state) for state in states}
    uses, seen = Counter(map(look, names.values())), Counter[str]()
    for name in names.values():
        if uses[key := look(name)] > 1:
            seen[key] += 1
            name[-1] += f" (#{seen[key]})"
    return names


class Glyphs:
    """Draws these states of one class, all as large as the largest."""

    def __init__(self, cls: FunctionClass, states: Iterable[State], widest_strip: float) -> None:
        self.cls, self.cell = cls, min(11.0, widest_strip / cls.n) if is_binary(cls) else 0.0
        self.width, self.height = self.cell * cls.n, 11.0
        if not self.cell:
            self.names = names_of(cls, states)
            lines = [line for name in self.names.values() for line in name]
            self.width = max(text_width(line, 11) for line in lines) + 12
            self.height = 4 + LINE_HEIGHT * max(map(len, self.names.values()))

    @property
    def key(self) -> str:
        """A sentence on how to read the states."""
        if not self.cell:
            return ""
        if names := self.cls.nodes:
            listed = shorten(", ".join(names), 1500)
            return f"A filled cell is a node that is on. In order, the nodes are {listed}."
        return (
            "A state is a row of cells, numbered from 0 at the left. A filled cell is a 1, or on."
        )

    def draw(
        self, canvas: Canvas, x: float, y: float, state: State, truth: State | None = None
    ) -> None:
        """Draw with the left edge's middle at (x, y). Mark where `state` differs from `truth`."""
        top, wrong = y - self.height / 2, truth is not None and truth != state
        if not self.cell:
            outline = FORK if wrong else MUTED
            canvas.rect(x, top, self.width, self.height, rx=4, fill=PAPER, stroke=outline)
            for i, line in enumerate(lines := self.names[state]):
                offset = LINE_HEIGHT * (i - (len(lines) - 1) / 2)
                canvas.text(x + self.width / 2, y + offset, line, "middle", 11)
            return
        size, state = (self.cell, self.height), vector(state)
        canvas.rect(x, top, self.width, self.height, fill=PAPER)
        canvas.cells((x, top), size, ((0, i) for i, bit in enumerate(state) if bit), INK)
        if self.cell >= 4:
            edges = [x + i * self.cell for i in range(len(state))]
            points = [(edge, end) for edge in edges for end in (top, top + self.height)]
            canvas.path("ML" * len(edges), points, stroke=FAINT, stroke_width=0.6)
        canvas.rect(x, top, self.width, self.height, fill="none", stroke=MUTED, stroke_width=0.7)
        if wrong:
            errors = ((0, i) for i, bit in enumerate(state) if bit != vector(truth)[i])
            canvas.cells((x, top + self.height + 1), (self.cell, 3), errors, FORK)
