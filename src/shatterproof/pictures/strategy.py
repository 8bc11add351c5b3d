"""The adversary of any game as a tree of its lines of play, or one learner's game against it."""

from shatterproof.numerals import counted
from shatterproof.pictures.canvas import BLUE, FORK, INK, MUTED, Canvas, shorten, text_width
from shatterproof.play.record import game_rows
from shatterproof.play.responses import best_move, responses, still_forced
from shatterproof.play.simulation import Simulation
from shatterproof.words.games import show_move, told
from shatterproof.words.titles import title
from shatterproof_model.games.rounds import Choose
from shatterproof_model.games.rules import zero_one
from shatterproof_model.terms import Label
from shatterproof_verify.shell.lines import Lines, StrategyLine

DEFAULT_LEAVES, MOST_LEAVES, LONGEST_RUN, MOST_ROUNDS = 32, 1024, 4, 40
ROW, GAP = 20, 30

# A legend has the sentences for those signs that its figure shows, in this order.
LEGEND = {
    "point": "“x?” shows the learner the point x.",
    "reset": "“x?” resets the state to x.",
    "stay": "A branch with no “x?” makes no reset.",
    "pick": "At a blue dot the learner picks the point, and “x?” says which.",
    "only pick": "“x?” is the point that the learner picks.",
    "answer": "“→ y” answers y.",
    "unseen": "“→ ?” lets a round pass unseen.",
    "confirmed": "“→ y” confirms the guess y.",
    "denied": "“≠ y” denies the guess y.",
    "signal": "“m: s” tells s to a learner that played m.",
    "costliest": "At an orange dot the adversary takes the branch that costs most, now and later.",
    "drawn": "At an orange dot the adversary draws a branch, with the probability in brackets.",
    "steered": "At an orange dot the branch depends on both the learner's move and the answer.",
    "move": "“play m” is the learner's best move there, and “costs c” is what it then pays.",
    "cost": "“costs c” is what the learner pays in that round.",
    "member": "“costs c” is what the learner pays there if it names the best member.",
    "run": "“…” skips rounds with one branch.",
    "folded": "A folded line ends with the loss that is still forced.",
}

Word = tuple[str, str]  # a text, and the key of its sentence in the legend


def draw_strategy(lines: Lines, depth: int | None) -> Canvas:
    """Left to right, folded after `depth` forks, or sooner if it would not fit."""
    canvas, rows, signs = Canvas(title(lines.problem, lines.lower)), 0, set[str]()
    depth = _fitting_depth(lines.root, depth)

    def draw(line: StrategyLine, words: list[Word], x: float, forks: int) -> float:
        """Draw the rounds up to the next fork and all that follows, and return their height."""
        nonlocal rows
        run = [words] if words else []
        while len(line.replies) == 1:
            [(reply, words)] = _branches(line)[1].items()
            line, run = line.after(reply), run + [words] * bool(words)
        if len(run) > LONGEST_RUN:
            run = [*run[: LONGEST_RUN - 2], [("…", "run")], run[-1]]
        if line.replies and line.turn.timed and line.shown is not None and not run:
            run = [[(_show(line, line.shown), "")]]
        move, branches = _branches(line) if line.replies and forks < depth else ([], {})
        run += [move] * bool(move)
        signs.update(sign for words in run for _, sign in words)
        text = "   ".join(" ".join(word for word, _ in words) for words in run)
        end = x + text_width(text, 11) + 8
        if branches:
            signs.update(_dot_signs(line))
            colour = BLUE if isinstance(line.turn, Choose) else FORK
            below = [draw(line.after(y), own, end + GAP, forks + 1) for y, own in branches.items()]
            y = (below[0] + below[-1]) / 2
            for child in below:
                canvas.link((end, y), (end + GAP - 4, child), colour)
            canvas.circle(end, y, 3.3, fill=colour)
        else:
            y, rows = ROW * (rows + 0.5), rows + 1
            if line.replies:
                signs.add("folded")
                canvas.text(end, y, f"… {still_forced(line)} more", size=11, fill=MUTED)
        canvas.text(x, y, text, size=11, style="white-space:pre")
        return y

    start = lines.root.shown
    draw(lines.root, [] if start is None else [(_show(lines.root, start), "")], 0, 0)
    signs -= {"only pick"} if "pick" in signs else set()
    signs -= {"cost"} if "move" in signs else set()
    legend = [sentence for sign, sentence in LEGEND.items() if sign in signs]
    canvas.caption = [" ".join(["Read from the left.", *legend])] if legend else []
    return canvas


def _dot_signs(line: StrategyLine) -> list[str]:
    rules = line.lines.problem.rules
    if isinstance(line.turn, Choose):
        return ["pick"]
    if not line.turn.timed:
        return ["costliest"] + ["stay"] * (None in line.replies)
    return ["steered" if rules.feedback else "drawn" if rules.randomized else "costliest"]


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


def _branches(line: StrategyLine) -> tuple[list[Word], dict[Label, list[Word]]]:
    """The words before a round's dot, and those on each branch. Under a loss they give its cost."""
    problem, turn = line.lines.problem, line.turn
    rules, branches = problem.rules, {reply: _words(line, reply) for reply in line.replies}
    if rules.loss is zero_one or not turn.timed:
        return [], branches
    if rules.feedback:  # each reply has its own move
        costs = {y: loss for move in turn.moves for y, loss in turn.replies(move).items()}
        before, sign = [], "cost"
    else:
        move = best_move(line, responses(line))
        costs = {y: turn.outcome(move, y)[1] + turn.refunds.get(y, 0) for y in line.replies}
        before = [] if rules.proper else [(f"play {show_move(problem, move)}", "move")]
        sign = "member" if rules.proper else "cost"
    for reply, words in branches.items():
        if costs[reply] or len(branches) > 1:
            words.append((f"costs {costs[reply]}", sign))
    return before, branches


def _words(line: StrategyLine, reply: Label) -> list[Word]:
    rules = line.lines.problem.rules
    if not line.turn.timed:
        sign = {"trajectory": "reset", "adversary": "point", "learner": "only pick"}[rules.picker]
        return [] if reply is None else [(f"{_show(line, reply)}?", sign)]
    example, odds = line.turn.example(None, reply), line.odds(reply)
    if example.signal is None:
        sign = "unseen" if example.answer is None else "answer"
    elif rules.feedback is zero_one and rules.moves is None:
        sign = "denied" if example.signal[1] else "confirmed"
    else:
        sign = "signal"
    point = [] if example.shown is None else [(f"{_show(line, example.shown)}?", "point")]
    return [
        *point,
        (told(line.lines.problem, example)[0] + (f" ({odds})" if odds != 1 else ""), sign),
    ]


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
    canvas.caption = [
        simulation.total + (f". Not shown: {counted(hidden, 'round')}" if hidden > 0 else "")
    ]
    return canvas
