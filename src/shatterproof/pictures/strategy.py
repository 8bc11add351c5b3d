"""The adversary of any game as a tree of its lines of play, or one learner's game against it."""

from shatterproof.pictures.canvas import BLUE, FORK, INK, MUTED, Canvas, shorten, text_width
from shatterproof.play.record import game_rows
from shatterproof.play.simulation import Simulation
from shatterproof.words.games import told
from shatterproof.words.numbers import count
from shatterproof.words.titles import title
from shatterproof_model.games.rounds import Choose
from shatterproof_model.terms import Label
from shatterproof_verify.shell.lines import Lines, StrategyLine

DEFAULT_LEAVES, MOST_LEAVES, LONGEST_RUN, MOST_ROUNDS = 32, 1024, 4, 40
ROW, GAP = 20, 30


def draw_strategy(lines: Lines, depth: int | None) -> Canvas:
    """Left to right, folded after `depth` forks, or sooner if it would not fit."""
    canvas, rows = Canvas(title(lines.problem, lines.lower)), 0
    depth = _fitting_depth(lines.root, depth)

    def draw(line: StrategyLine, words: list[str], x: float, forks: int) -> float:
        """Draw the rounds up to the next fork and all that follows, and return their height."""
        nonlocal rows
        while len(line.replies) == 1:
            [reply] = line.replies
            line, words = line.after(reply), words + _words(line, reply)
        if len(words) > LONGEST_RUN:
            words = [*words[: LONGEST_RUN - 2], "…", words[-1]]
        if line.replies and line.turn.timed and line.shown is not None and not words:
            words = [_show(line, line.shown)]
        text = "   ".join(words)
        end = x + text_width(text, 11) + 8
        if line.replies and forks < depth:
            colour = BLUE if isinstance(line.turn, Choose) else FORK
            below = [
                draw(line.after(y), _words(line, y), end + GAP, forks + 1) for y in line.replies
            ]
            y = (below[0] + below[-1]) / 2
            for child in below:
                canvas.link((end, y), (end + GAP - 4, child), colour)
            canvas.circle(end, y, 3.3, fill=colour)
        else:
            y, rows = ROW * (rows + 0.5), rows + 1
            if line.replies:
                more = lines.strategy.worth(line.visit)
                canvas.text(end, y, f"… {more} more", size=11, fill=MUTED)
        canvas.text(x, y, text, size=11, style="white-space:pre")
        return y

    start = lines.root.shown
    draw(lines.root, [] if start is None else [_show(lines.root, start)], 0, 0)
    canvas.caption = [
        "Read from the left. “x?” shows the learner x, “→ y” answers y, and “≠ y” denies the "
        "guess y. At an orange dot the adversary takes the branch that costs the learner most, or "
        "draws one with the probability in brackets. At a blue dot the learner picks the point. "
        "A folded line ends with the loss that is still forced."
    ]
    return canvas


def _fitting_depth(root: StrategyLine, wanted: int | None) -> int:
    level, depth = [root], 0
    while level and depth != wanted:
        for i, line in enumerate(level):
            while len(line.replies) == 1:
                line = level[i] = line.after(next(iter(line.replies)))
        leaves = sum(len(line.replies) or 1 for line in level)
        if leaves == len(level) or leaves > (
            MOST_LEAVES if wanted or not depth else DEFAULT_LEAVES
        ):
            break
        level = [after for x in level for after in [*map(x.after, x.replies)] or [x]]
        depth += 1
    return depth


def _show(line: StrategyLine, label: Label) -> str:
    return line.lines.problem.show(label)


def _words(line: StrategyLine, reply: Label) -> list[str]:
    if not line.turn.timed:
        return [] if reply is None else [f"{_show(line, reply)}?"]
    example, odds = line.turn.example(None, reply), line.odds(reply)
    shown = "" if example.shown is None else f"{_show(line, example.shown)}? "
    answer = told(line.lines.problem, example)[0]
    return [shown + answer + ("" if odds == 1 else f" ({odds})")]


def draw_duel(simulation: Simulation) -> Canvas:
    claim = title(simulation.problem, simulation.lower)
    canvas = Canvas(f"{claim}: the game of the learner “{shorten(simulation.learner, 40)}”")
    rows = game_rows(simulation.problem, simulation.game[:MOST_ROUNDS], simulation.randomized)
    x = 0.0
    for column in zip(*rows, strict=True):
        cells = [shorten(cell, 40) for cell in column]
        for i, cell in enumerate(cells):
            fill = MUTED if i == 0 else FORK if cell.startswith("mistake") else INK
            canvas.text(x, ROW * (i + 0.5), cell, size=11, fill=fill)
        x += max(text_width(cell, 11) for cell in cells) + GAP / 2
    hidden = simulation.rounds - MOST_ROUNDS
    canvas.caption = [simulation.total + f". Not shown: {count(hidden, 'round')}" * (hidden > 0)]
    return canvas
