"""A learner's game: each round's prediction beside the answer, and the mistakes as they mount."""

import itertools
from collections.abc import Sequence

from shatterproof.numerals import counted
from shatterproof.pictures.canvas import BLUE, FAINT, FORK, MUTED, Canvas, shorten
from shatterproof.pictures.states import Glyphs
from shatterproof.play.learners.player import Loss, show
from shatterproof.play.simulation import Simulation
from shatterproof.words.games import amount, unit
from shatterproof.words.titles import title
from shatterproof_model.games.rules import zero_one

FIRST_ROUNDS, LAST_ROUNDS = 20, 4  # of a long game
CHART_WIDTH, CHART_HEIGHT, CHART_POINTS = 230, 150, 400


def draw_game(simulation: Simulation) -> Canvas:
    learner = shorten(simulation.learner, 40)
    canvas = Canvas(
        f"{title(simulation.problem, simulation.lower)}: the game of the learner “{learner}”"
    )
    rounds, key = _rounds(simulation)
    canvas.place(rounds, 0, 0)
    if simulation.game:
        canvas.place(_chart(simulation), rounds.width + 30, 0)
    paid = amount(simulation.problem.rules, show(simulation.mistakes), simulation.randomized)
    total = f"{paid} in {counted(simulation.rounds, 'round')}"
    if simulation.interval:
        low, high = simulation.interval
        total += f" (estimated; 95% interval {low:.2f} to {high:.2f})"
    canvas.caption = [f"{total}. {key}".strip()]
    return canvas


def _rounds(simulation: Simulation) -> tuple[Canvas, str]:
    game, canvas = simulation.game, Canvas()
    skipped = len(game) - FIRST_ROUNDS - LAST_ROUNDS
    shown = [*game[:FIRST_ROUNDS], None, *game[-LAST_ROUNDS:]] if skipped > 1 else list(game)
    states = [x for played in shown if played for x in (played.prediction, played.answer)]
    glyphs = Glyphs(simulation.problem.cls, [simulation.states[0], *states], widest_strip=260)
    predicted, step = 48.0, max(glyphs.width, 54) + 22
    answered, judged = predicted + step, predicted + 2 * step - 8
    headings = {0.0: "round", predicted: "predicted", answered: "answer"}
    counts_mistakes = simulation.problem.rules.loss is zero_one
    if not counts_mistakes:
        headings[judged] = "loss"
    else:
        headings[judged] = "P(mistake)" if simulation.randomized else ""
    for x, text in headings.items():
        if text:
            canvas.text(x, 6, text, size=11, fill=MUTED)
    y = 20.5 + glyphs.height / 2
    canvas.text(28, y, "0", "end", 11, MUTED)
    glyphs.draw(canvas, answered, y, simulation.states[0])
    for played in shown:
        y += glyphs.height + 9
        if played is None:
            canvas.text(predicted, y, f"… {skipped} more rounds …", size=11, fill=MUTED)
            continue
        canvas.text(28, y, str(played.number), "end", 11, MUTED)
        glyphs.draw(canvas, predicted, y, played.prediction, truth=played.answer)
        glyphs.draw(canvas, answered, y, played.answer)
        if played.forced:
            canvas.circle(answered - 8, y, 3.3, fill=FORK)
        if headings[judged] or played.loss:
            canvas.text(judged, y, show(played.loss) if headings[judged] else "mistake", size=11)
    drawn = [played for played in shown if played]
    notes = [
        "An orange dot is a fork, where the adversary had two answers."
        if any(played.forced for played in drawn)
        else "",
        "The predictions are one sample." if simulation.randomized else "",
        "Errors are marked in orange." if any(r.prediction != r.answer for r in drawn) else "",
        glyphs.key,
    ]
    return canvas, " ".join(filter(None, notes))


def _chart(simulation: Simulation) -> Canvas:
    canvas, rounds = Canvas(), simulation.rounds
    most = float(max(simulation.mistakes, simulation.lower, 1))
    left, top = 40.0, 36.0
    right, bottom = left + CHART_WIDTH, top + CHART_HEIGHT
    canvas.path("MLL", [(left, top), (left, bottom), (right, bottom)], stroke=FAINT)
    canvas.text(left - 5, top, f"{round(most, 2):.7g}", "end", 10, MUTED)
    canvas.text(left - 5, bottom, "0", "end", 10, MUTED)
    canvas.text(right, bottom + 11, f"round {rounds}", "end", 10, MUTED)

    def curve(label: str, y: float, losses: Sequence[Loss], **style: str | float) -> None:
        totals = [0.0, *itertools.accumulate(map(float, losses))]
        times = [*range(0, rounds, 1 + rounds // CHART_POINTS), rounds]
        points = [
            (left + CHART_WIDTH * t / rounds, bottom - CHART_HEIGHT * totals[t] / most)
            for t in times
        ]
        canvas.path("M".ljust(len(points), "L"), points, **style)
        canvas.path("ML", [(left, y), (left + 20, y)], **style)
        canvas.text(left + 26, y, label, size=11, fill=MUTED)

    losses = [played.loss for played in simulation.game]
    forks = [int(played.forced) for played in simulation.game]
    label = f"{unit(simulation.problem.rules, simulation.randomized)} so far"
    curve(label, 6, losses, stroke=BLUE, stroke_width=4, stroke_opacity=0.45)
    curve("forks so far", 21, forks, stroke=FORK, stroke_width=1.5, stroke_dasharray="4 3")
    return canvas
