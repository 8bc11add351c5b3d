"""A trajectory tree, left to right, with its branchings marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from shatterproof.numerals import counted
from shatterproof.pictures.canvas import FORK, FORK_TINT, MUTED, PAPER, Canvas, text_width
from shatterproof.pictures.states import Glyphs
from shatterproof.play.adversaries import Opponent
from shatterproof.play.adversaries.forks import Fork
from shatterproof.words.titles import indexed, title
from shatterproof_model.games.rules import zero_one
from shatterproof_model.terms import State, Value

MAX_DEPTH = 8
WHOLE_DEPTH, FOLDED_DEPTH = 5, 4  # a tree is drawn whole up to the first, else down to the second
LONGEST_RUN = 3
GAP = 30


@dataclass(frozen=True)
class Stretch:
    """The states from one branching to the next, less the middle of a long run."""

    states: list[State]
    skipped: int
    children: list["Stretch"]

    def runs(self) -> Iterator["Stretch"]:
        yield self
        for child in self.children:
            yield from child.runs()


def draw_tree(adversary: Opponent, depth: int | None) -> Canvas:
    forks = int(adversary.lower)
    if depth is None:
        depth = forks if forks <= WHOLE_DEPTH else FOLDED_DEPTH
    hidden = max(0, forks - depth)
    assert adversary.forks
    root = _unfold(adversary.forks, depth)
    states = [state for run in root.runs() for state in run.states]
    glyphs = Glyphs(adversary.problem.cls, states, widest_strip=120)
    canvas = Canvas(title(adversary.problem, forks))
    skips = any(run.skipped for run in root.runs())
    loss = None if adversary.problem.rules.loss is zero_one else adversary.problem.rules.loss
    layout = TreeLayout(canvas, glyphs, hidden, loss, top=glyphs.height / 2 + (2 if skips else 22))
    layout.draw(root, 0)
    for column in range(0 if skips else layout.columns):
        canvas.text(layout.left(column) + glyphs.width / 2, 6, indexed("x", column), "middle")
    notes = [
        "Time runs to the right.",
        "At a fork (an orange dot) the adversary shows a state that the learner did not predict."
        if root.children
        else "",
        "Each branch shows what it costs a learner that predicted the other."
        if root.children and loss
        else "",
        f"Each path has {counted(forks, 'fork')}, and some member of the class produces it.",
        "A triangle folds the forks below it." if hidden else "",
        "A dotted line skips states at which the tree does not fork." if skips else "",
        glyphs.key,
    ]
    canvas.caption = [" ".join(filter(None, notes))]
    return canvas


def _unfold(position: Fork, depth: int) -> Stretch:
    states, skipped = [position.state], 0
    children = position.children() if depth else ()
    while len(children) == 1:
        states.append(children[0].state)
        if skipped or len(states) > LONGEST_RUN:
            skipped += len(states) - 2
            del states[1:-1]
        children = children[0].children()
    return Stretch(states, skipped, [_unfold(child, depth - 1) for child in children])


@dataclass
class TreeLayout:
    """Each leaf takes a row, and each state a column."""

    canvas: Canvas
    glyphs: Glyphs
    hidden: int  # the branchings below each leaf that is drawn
    loss: Callable[[State, State], Value] | None  # if the branches show their costs
    top: float  # of the next leaf
    columns: int = 0

    def left(self, column: int) -> float:
        return column * (self.glyphs.width + GAP)

    def draw(self, run: Stretch, column: int) -> float:
        """Draw a subtree, and return the height of its first state."""
        canvas, width = self.canvas, self.glyphs.width
        after = column + len(run.states) + bool(run.skipped)
        self.columns = max(self.columns, after)
        heights = [self.draw(child, after) for child in run.children]
        y = sum(heights) / 2 if heights else self.top
        start, end = self.left(column) + width, self.left(after - 1) + width
        if len(run.states) > 1:
            canvas.link(
                (start, y), (end, y), MUTED, stroke_dasharray="2 3" if run.skipped else "none"
            )
        if run.skipped:
            label, middle = f"+{run.skipped}", self.left(column + 1) + width / 2
            reach = text_width(label, 10) / 2 + 3
            canvas.rect(middle - reach, y - 6, 2 * reach, 12, fill=PAPER)
            canvas.text(middle, y, label, "middle", 10, MUTED)
        for i, state in enumerate(run.states):
            self.glyphs.draw(canvas, self.left(column + i * (1 + bool(run.skipped))), y, state)
        for height in heights:
            canvas.link((end + 5, y), (self.left(after), height), FORK)
        if heights and self.loss:
            first, second = (child.states[0] for child in run.children)
            costs = self.loss(second, first), self.loss(first, second)
            for cost, height, shift in zip(costs, heights, (-6, 6), strict=True):
                canvas.text(self.left(after) - 3, height + shift, str(cost), "end", 9, FORK)
        if heights:
            canvas.circle(end + 4.5, y, 3.3, fill=FORK)
            return y
        self.top += self.glyphs.height + 8
        if self.hidden:
            corners = [(end + 3, y), (end + 27, y - 7), (end + 27, y + 7), (end + 3, y)]
            canvas.path("MLLL", corners, fill=FORK_TINT, stroke=FORK)
            canvas.text(end + 32, y, f"{self.hidden} more", size=10, fill=MUTED)
        return y
