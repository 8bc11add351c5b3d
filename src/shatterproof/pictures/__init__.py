"""`draw`: a certificate's adversary as a figure, or as a page on which to play against it."""

from dataclasses import dataclass, field
from pathlib import Path

from shatterproof.pictures.canvas import Canvas, shorten
from shatterproof.pictures.chain import draw_chain
from shatterproof.pictures.game import draw_game
from shatterproof.pictures.page import playable_page
from shatterproof.pictures.states import is_binary
from shatterproof.pictures.strategy import draw_duel, draw_strategy
from shatterproof.pictures.template import draw_rule_template, draw_template
from shatterproof.pictures.tree import MAX_DEPTH, WHOLE_DEPTH, draw_tree
from shatterproof.planner.certificates import CertificateLike, certificate_data
from shatterproof.play.adversaries import Opponent, load_adversary
from shatterproof.play.learners import LearnerLike
from shatterproof.play.simulation import simulate
from shatterproof.runtime.output import PathLike, writable, write_bytes
from shatterproof.words.games import loss_in_words
from shatterproof.words.titles import about
from shatterproof_model.errors import InputError
from shatterproof_model.keys import Key
from shatterproof_verify.shell.lines import StrategyLine

LONGEST_NOTE = 1500
FORMATS = {".svg": "svg", ".tex": "tikz", ".tikz": "tikz", ".html": "html", ".htm": "html"}


@dataclass(frozen=True)
class Picture:
    """A notebook shows it as its SVG."""

    adversary: Opponent = field(repr=False)
    canvas: Canvas = field(repr=False)

    @property
    def svg(self) -> str:
        return self.canvas.svg()

    def tikz(self) -> str:
        """For `\\input` in a paper that loads the package tikz."""
        return self.canvas.tikz()

    def html(self) -> str:
        """One self-contained page, on which the reader plays the learner."""
        return playable_page(self.adversary, self.svg)

    def save(self, path: PathLike) -> None:
        writers = {"svg": self.canvas.svg, "tikz": self.tikz, "html": self.html}
        write_bytes(path, writers[_format(path)]().encode())

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    certificate: CertificateLike,
    output: PathLike | None = None,
    *,
    learner: LearnerLike | None = None,
    depth: int | None = None,
    seed: int = 0,
    caption: bool = True,
) -> Picture:
    """Check the lower bound and draw its proof or, given a learner, that learner's game.

    With `depth`, any proof is drawn as a trajectory tree, folded after that many forks.
    `caption=False` leaves out the title and the notes, for a paper that has its own.
    """
    if output is not None:
        _format(output)
        writable(output, certificate)
    if depth is not None:
        Key(most=MAX_DEPTH).validate("depth", depth)
        if learner is not None:
            raise InputError("a learner's game has no depth; give one or the other")
    data = certificate_data(certificate)
    adversary = load_adversary(data)
    if isinstance(opening := adversary.opening, StrategyLine):
        duel = None if learner is None else simulate(data, learner, seed=seed)
        canvas = draw_duel(duel) if duel else draw_strategy(opening.lines, depth)
    elif learner is not None:
        canvas = draw_game(simulate(data, learner, seed=seed))
    elif depth is None and adversary.proof["kind"] == "template":
        canvas = draw_template(adversary, seed)
    elif depth is None and _is_large_rule_template(adversary):
        canvas = draw_rule_template(adversary, seed)
    elif depth is None and adversary.proof["kind"] == "chain":
        canvas = draw_chain(adversary)
    else:
        canvas = draw_tree(adversary, depth)
    canvas.caption.insert(0, about(adversary.problem.cls))
    canvas.caption += filter(None, [shorten(loss_in_words(adversary.problem), LONGEST_NOTE)])
    picture = Picture(adversary, canvas.captioned() if caption else canvas)
    if output is not None:
        picture.save(output)
    return picture


def _is_large_rule_template(adversary: Opponent) -> bool:
    is_large = adversary.lower > WHOLE_DEPTH and is_binary(adversary.problem.cls)
    return is_large and adversary.proof["kind"] == "rule-template"


def _format(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"the name of a picture must end in .svg, .tex or .html, not {path}")
    return FORMATS[suffix]
