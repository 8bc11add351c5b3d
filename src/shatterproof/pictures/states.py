"""How a state looks: a strip of cells if it is made of bits, and otherwise its name."""

import re
from collections.abc import Iterable

from shatterproof.pictures.canvas import FAINT, FORK, INK, MUTED, PAPER, Canvas, shorten, text_width
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import State, Value, vector

MOST_CHARACTERS = 28
MINUS = "\N{MINUS SIGN}"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def heading(problem: Problem, lower: Value) -> str:
    text = statement(problem, lower, None).replace(">=", "≥", 1)
    return re.sub(r"^(\S+ ≥ \S+ for) (table|wiring)\b(?!:)", r"\1 a \2", text)


def is_binary(cls: FunctionClass) -> bool:
    return cls.base == 2


def node_names(cls: FunctionClass) -> list[str] | None:
    return list(cls.nodes) if cls.nodes else None


def indexed(letter: str, index: int) -> str:
    return letter + str(index).translate(SUBSCRIPTS)


def vector_sum(entries: Iterable[tuple[int, int]]) -> str:
    """A sparse vector in terms of the unit vectors, which are numbered from 0."""
    terms = [
        f"{'+' if entry > 0 else MINUS} {_factor(abs(entry))}{indexed('e', i)}"
        for i, entry in sorted(entries)
        if entry
    ]
    text = " ".join(terms).removeprefix("+ ")
    return MINUS + text[2:] if text.startswith(MINUS) else text or "0"


def _factor(number: int) -> str:
    return "" if number == 1 else f"({number.bit_length()} bits)" if number >> 200 else str(number)


class Glyphs:
    """Draws states of one class, all as wide as the widest of `states`."""

    def __init__(self, cls: FunctionClass, states: Iterable[State], widest_strip: float) -> None:
        self.cls, states = cls, list(states)
        self.cell = min(11.0, widest_strip / cls.n) if is_binary(cls) else 0.0
        if self.cell:
            self.width = self.cell * cls.n
            self.height = 11.0
        else:
            self.width = max(text_width(self._name(state), 11) for state in states) + 12
            self.height = 17.0

    @property
    def key(self) -> str:
        """A sentence on how to read the states."""
        if not self.cell:
            return ""
        if names := node_names(self.cls):
            listed = shorten(", ".join(names), 1500)
            return f"A filled cell is a node that is on. In order, the nodes are {listed}."
        return "A filled cell is a 1."

    def draw(
        self, canvas: Canvas, x: float, y: float, state: State, truth: State | None = None
    ) -> None:
        """Draw with the left edge's middle at (x, y). Mark where `state` differs from `truth`."""
        top, wrong = y - self.height / 2, truth is not None and truth != state
        if not self.cell:
            outline = FORK if wrong else MUTED
            canvas.rect(x, top, self.width, self.height, rx=4, fill=PAPER, stroke=outline)
            canvas.text(x + self.width / 2, y, self._name(state), "middle", 11)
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

    def _name(self, state: State) -> str:
        if type(state) is tuple and (len(state) > 6 or max(map(abs, state)) >> 200):
            return shorten(vector_sum(enumerate(state)), MOST_CHARACTERS)
        return shorten(self.cls.show(state), MOST_CHARACTERS)
