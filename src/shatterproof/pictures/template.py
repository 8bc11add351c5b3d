"""A template as its network, beside a space-time picture of one of its streams."""

import random

from shatterproof.pictures.canvas import (
    FAINT,
    FORK,
    FORK_TINT,
    INK,
    MUTED,
    Canvas,
    count,
    shorten,
    text_width,
)
from shatterproof.pictures.network import draw_network
from shatterproof.pictures.states import heading, node_names
from shatterproof.play.adversaries import Adversary
from shatterproof_model.terms import State, vector
from shatterproof_verify.proofs.template import Template, read_template

MOST_ROUNDS = 120
WIDTH, HEIGHT, CELL = 520, 320, 18  # the most for the grid, and for a cell


def draw_template(adversary: Adversary, seed: int) -> Canvas:
    """`seed` chooses the free bits of the stream that is shown."""
    template = read_template(adversary.problem, adversary.proof)
    rounds, choose = max(template.free, default=0), random.Random(seed).choice
    position = adversary.root
    states = [position.state]
    for _ in range(min(rounds, MOST_ROUNDS)):
        position = choose(position.children())
        states.append(position.state)

    canvas = Canvas(heading(adversary.problem, adversary.branchings))
    (network, key), grid = (
        draw_network(template),
        _space_time(template, node_names(adversary.problem.cls), states),
    )
    height = max(network.height, grid.height - 30)
    canvas.place(network, 0, (height - network.height) / 2)
    canvas.place(grid, network.width + 36, (height - grid.height + 30) / 2)
    part = f"the first {MOST_ROUNDS} of {rounds} rounds of " * (rounds > MOST_ROUNDS)
    canvas.caption = [
        f"Left: the network. {key}",
        f"Right: {part}one stream. An orange cell shows a free bit for the first time "
        f"(solid for 1, pale for 0), so the adversary may choose it: "
        f"{count(adversary.branchings, 'mistake')} in all.",
    ]
    return canvas


def _space_time(template: Template, names: list[str] | None, states: list[State]) -> Canvas:
    """A row per node, and a column per round."""
    n, canvas = template.weights.n, Canvas()
    width, height = min(CELL, WIDTH / len(states)), min(CELL, HEIGHT / n)
    labels = {
        i: shorten(f"{names[i]} ({i})" if names else str(i), 30)
        for i in range(0, n, _tick_step(height, 14))
    }
    left = max(text_width(label, 10) for label in labels.values()) + 5
    for i, label in labels.items():
        canvas.text(left - 5, (i + 0.5) * height, label, "end", 10, MUTED)
    for t in range(0, len(states), _tick_step(width, 24)):
        canvas.text(left + (t + 0.5) * width, n * height + 10, str(t), "middle", 10, MUTED)
    right, bottom = left + len(states) * width, n * height
    canvas.text((left + right) / 2, bottom + 25, "round", "middle", 10, MUTED)

    on = {(i, t) for t, state in enumerate(states) for i, bit in enumerate(vector(state)) if bit}
    shown = {(template.free[t].row, t) for t in range(len(states)) if t in template.free}
    layers = {INK: on - shown, FORK: shown & on, FORK_TINT: shown - on}
    for colour, cells in layers.items():
        canvas.cells((left, 0), (width, height), cells, colour)
    if min(width, height) >= 7:
        rules = [(left + t * width, y) for t in range(len(states)) for y in (0, bottom)]
        rules += [(x, i * height) for i in range(n) for x in (left, right)]
        canvas.path("ML" * (len(rules) // 2), rules, stroke=FAINT, stroke_width=0.5)
        for i, t in sorted(shown - on):
            corner = left + t * width + 0.7, i * height + 0.7
            canvas.rect(*corner, width - 1.4, height - 1.4, fill="none", stroke=FORK)
    canvas.rect(left, 0, right - left, bottom, fill="none", stroke=FAINT)
    return canvas


def _tick_step(cell: float, room: float) -> int:
    return next(step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if step * cell >= room)
