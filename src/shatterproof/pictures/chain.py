"""A linear class's chain: two choices a round, whatever came before, so the tree is a ladder."""

from shatterproof.numerals import counted
from shatterproof.pictures.canvas import FORK, MUTED, PAPER, Canvas, shorten
from shatterproof.pictures.shapes import Point
from shatterproof.play.adversaries import Opponent
from shatterproof.words.titles import chain_vector, indexed, title

WIDTH, HEIGHT, STEP = 66, 22, 108
UPPER, LOWER = 36, 90
MOST_ROUNDS = 6  # drawn; a longer chain shows its two ends


def draw_chain(adversary: Opponent) -> Canvas:
    cls, proof, length = adversary.problem.cls, adversary.proof, int(adversary.lower)
    rounds: list[int | None] = [0, 1, 2, 3, None, length - 1, length]
    if length <= MOST_ROUNDS:
        rounds = list(range(length + 1))
    canvas = Canvas(title(adversary.problem, length))
    forks: list[Point] = []
    for column, t in enumerate(rounds):
        x, heights = column * STEP, [(UPPER + LOWER) / 2] if t == 0 else [UPPER, LOWER]
        for fork in forks:
            for y in heights:
                canvas.link(fork, (x, y), FORK)
            canvas.circle(*fork, 3.3, fill=FORK)
        forks = [(x + WIDTH + 4.5, y) for y in heights]
        if t is not None:
            canvas.text(x + WIDTH / 2, 6, indexed("x", t), "middle")
        for y, label in zip(heights, _choices(t, length), strict=True):
            if t is not None:
                canvas.rect(x, y - HEIGHT / 2, WIDTH, HEIGHT, rx=4, fill=PAPER, stroke=MUTED)
            canvas.text(x + WIDTH / 2, y, label, "middle")
    vectors = [
        "…" if t is None else f"{indexed('v', t)} = {shorten(chain_vector(cls, proof, t), 60)}"
        for t in rounds[:-1]
    ]
    listed = ", ".join(vectors)
    canvas.caption = [
        "Each state but the last is linearly independent of those before it, so the past does not "
        f"fix its image. The adversary has two answers in each of {counted(length, 'round')}, and "
        "shows one that the learner did not predict. In terms of the unit vectors:",
        *([listed] if len(listed) <= 70 else vectors),
    ]
    return canvas


def _choices(t: int | None, length: int) -> list[str]:
    if t is None:
        return ["· · ·"] * 2
    if t == 0:
        return [indexed("v", 0)]
    if t == length:
        return ["0", indexed("x", t - 1)]
    return [indexed("v", t), f"{indexed('v', t)} + {indexed('v', 0)}"]
