"""The page on which the reader plays the learner. It loads nothing from anywhere else."""

import html
import json
from importlib import resources
from string import Template

from shatterproof.numerals import counted
from shatterproof.pictures.forks import fork_data
from shatterproof.pictures.listings import Listing, class_listing, game_listings
from shatterproof.pictures.scenes import Scenes
from shatterproof.pictures.states import is_binary
from shatterproof.play.adversaries import Opponent
from shatterproof.report.tables import one_line
from shatterproof.words.games import amount, definition, lasting, nouns
from shatterproof.words.titles import about, title
from shatterproof_model.captions import text
from shatterproof_model.terms import Json
from shatterproof_verify.shell.lines import StrategyLine

LARGEST_EXACT = 1 << 53  # JavaScript rounds larger numbers, so those travel as strings
MOST_OPEN_CELLS = 60
SCRIPTS = ("forks.js", "scenes.js", "states.js", "page.js")


def playable_page(adversary: Opponent, svg: str) -> str:
    problem, cls, rules = adversary.problem, adversary.problem.cls, adversary.problem.rules
    # For each of a round's costs: how its total # reads, if it is 1 and if not.
    tallies = [[f"# {noun}" for noun in nouns(rules)]]
    if root := adversary.forks:
        data, plan = fork_data(adversary, root), _fork_plan(adversary)
        tallies.append([f"# of {counted(int(adversary.lower), 'fork')} used"] * 2)
        suggestion = "an answer that the adversary may give"
    else:
        assert isinstance(adversary.opening, StrategyLine)
        scenes = Scenes(adversary.opening)
        data = {"kind": "scenes", "scenes": scenes.scenes, "pool": scenes.pool.items}
        plan = _strategy_plan(adversary, scenes.waits)
        tallies += [["the best member: #"] * 2, ["your regret: #"] * 2] if rules.regret else []
        suggestion = "a move that does best against this adversary"
    game = data | {
        "tallies": tallies,
        "nodes": cls.nodes,
        "n": cls.n,
        "values": cls.values,
        "bits": is_binary(cls),
        "names": [list(map(text, values)) for values in cls.captions.values] or None,
    }
    listing = class_listing(cls)
    is_shown = listing is None or listing.rows is not None
    role = "You are the learner." + (
        " You know the class, but not the member." if is_shown and not rules.regret else ""
    )
    words = {
        "title": title(problem, adversary.lower),
        "meaning": about(cls),
        "rules": f"{role} {definition(problem)} {lasting(problem)}",
        "plan": plan,
        "bound": _bound(adversary),
        "suggestion": suggestion,
        "member": _member(adversary),
    }
    files = resources.files(__package__)
    return Template((files / "page.html").read_text("utf-8")).substitute(
        {name: _escaped(sentence) for name, sentence in words.items()},
        members=_details(listing) if listing else "",
        tables="".join(map(_details, game_listings(problem))),
        figure=svg,
        game=json.dumps(_exact(game), separators=(",", ":")).replace("<", "\\u003c"),
        script="".join((files / name).read_text("utf-8") for name in SCRIPTS),
    )


def _fork_plan(adversary: Opponent) -> str:
    plain = "It keeps to the states that one member produces. " if adversary.problem.options else ""
    return (
        f"{plain}At a fork two answers still fit, so it takes one that you did not predict. "
        "After its last fork it names the member."
    )


def _strategy_plan(adversary: Opponent, waits: bool) -> str:
    rules = adversary.problem.rules
    # Under feedback a line has no waits, though the bound may count on them.
    endless = rules.randomized and adversary.problem.horizon is None
    skips_waits = endless and rules.feedback and (rules.errors or rules.proper)
    sentences = [
        "It draws its answer without looking at your move."
        if rules.randomized
        else "It sees your move, and gives the answer that costs you most, now and later.",
        (
            "But where it could wait for a move that it can punish for free, it spares you the "
            "wait and punishes that move at once."
            if waits
            else ""
        ),
        (
            "The bound may count on its waiting ever longer for a slip. Here it does not wait, so "
            "you may pay less."
            if skips_waits
            else ""
        ),
        "The points whose labels are certain are left out." if rules.picker == "learner" else "",
        "When its plan is spent, it names a member.",
    ]
    return " ".join(filter(None, sentences))


def _bound(adversary: Opponent) -> str:
    rules = adversary.problem.rules
    least = amount(rules, str(adversary.lower), randomized=False)
    least = f"a regret of {adversary.lower}" if rules.regret else least
    if rules.randomized:
        return f"The certified bound is {least} on average. One game may cost more or less."
    return f"No learner gets away with less than {least}."


def _member(adversary: Opponent) -> str:
    rules = adversary.problem.rules
    if rules.regret:
        return "No member does better on these rounds than this one:"
    but = f", but for at most {counted(rules.errors, 'round')}" if rules.errors else ""
    return f"This member of the class fits all that you were told{but}:"


def _details(listing: Listing) -> str:
    if listing.rows is None:
        return f'<p class="aside">{listing.name} are too many to show here.</p>'

    def row(cells: Json, tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{_escaped(cell)}</{tag}>" for cell in cells) + "</tr>"

    table = row(listing.headings, "th") + "".join(row(cells, "td") for cells in listing.rows)
    is_small = len(listing.headings) * len(listing.rows) <= MOST_OPEN_CELLS
    return (
        f"<details{' open' * is_small}><summary>{listing.name}</summary>"
        f'<div class="wide listing" tabindex="0"><table>{table}</table></div></details>'
    )


def _escaped(words: str) -> str:
    return html.escape(one_line(words))


def _exact(data: Json) -> Json:
    if isinstance(data, dict):
        return {key: _exact(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_exact, data))
    return str(data) if type(data) is int and abs(data) >= LARGEST_EXACT else data
