"""A game in words, read off its rules."""

import contextlib

from shatterproof.numerals import counted
from shatterproof_model.captions import text
from shatterproof_model.errors import InputError
from shatterproof_model.games.options import Coordinates
from shatterproof_model.games.own import NAMED_LOSSES, own_answer
from shatterproof_model.games.rounds import Example
from shatterproof_model.games.rules import Rules, hamming, zero_one
from shatterproof_model.games.tables import MoveTable, ScoreTables, Tabulated
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Label

MOST_SPELLED_LOSSES = 64
OPENINGS = {
    "trajectory": "An adversary shows a first state x₀. In each round the learner predicts the "
    "next state, and the adversary then shows it.",
    "adversary": "In each round an adversary shows any point, the learner predicts its label, and "
    "the adversary then shows the label.",
    "learner": "The learner picks the order of the points, and predicts the label of each before "
    "an adversary shows it.",
}
REGRETS = {
    "markov": "A member predicts from the last state shown.",
    "flow": "A member predicts by iterating from x₀.",
}


def definition(problem: Problem) -> str:
    """Sentences that say how the game is played, and what its value is."""
    rules, sentences = problem.rules, [OPENINGS[problem.rules.picker]]
    paid = "number of mistakes" if rules.loss is zero_one else "loss"
    if rules.regret:
        sentences += [
            "The stream need not fit any member. The value is the best randomized learner's "
            f"expected {paid} less that of the best member in hindsight, at worst.",
            REGRETS[rules.regret] * rules.on_trajectory,
        ]
    else:
        fits = "produce the whole stream" if rules.on_trajectory else "fit all the labels"
        learner = "randomized" if rules.randomized else "deterministic"
        sentences += [
            f"One member of the class must {fits}.",
            f"The value is the {'expected ' * rules.randomized}{paid} of the best {learner} "
            "learner, at worst.",
        ]
    return " ".join(filter(None, sentences + [sentence for _, sentence in changes(problem)]))


def changes(problem: Problem) -> list[tuple[str, str]]:
    """Each way in which the rules are not the usual ones: in a few words, and in a sentence."""
    rules, found = problem.rules, []
    if rules.gaps:
        found.append(
            ("", "The adversary may let any round pass unseen, at no cost to the learner.")
        )
    if rules.errors:
        wrong = f"up to {rules.errors} of"
        sentence = f"Here that member need not fit every round: it may be wrong in {wrong} them."
        found.append((f"with {wrong} the rounds in error", sentence))
    if rules.view:
        seen = _view(problem)
        sentence = f"Here the learner sees and predicts only {seen}, from x₀ on."
        found.append((f"with only {seen} observed", sentence))
    if rules.resets:
        sentence = (
            "Here the adversary may also show any state before a round, and go on from there. "
            f"The number of such resets is at most {rules.resets}."
        )
        found.append((f"with resets limited to {rules.resets}", sentence))
    if rules.feedback is zero_one:
        sentence = "Here the learner is told only whether it was right."
        found.append(("with bandit feedback", sentence))
    if rules.proper:
        sentence = "Here the learner names a member before it sees the point, and answers as it."
        found.append(("with a proper learner", sentence))
    if rules.loss is hamming:
        sentence = "Here the learner may predict any vector, and pays 1 for each wrong coordinate."
        found.append(("with hamming loss", sentence))
    for _, tables in problem.options:
        if isinstance(tables, ScoreTables):
            parts = [part for part in ("moves", "loss", "feedback") if tables.raw.get(part)]
            what = "loss" if parts == ["loss"] else "game"
            sentence = f"Here tables in the certificate give the {' and the '.join(parts)}."
            found.append((f"with the {what} “{_name(tables)}”", sentence))
    return found


def _name(tables: Tabulated) -> str:
    return str(tables.source or tables.raw.get("name") or tables)


def _view(problem: Problem) -> str:
    view, names = problem.rules.view, problem.cls.nodes
    if isinstance(view, Coordinates):
        if names:
            return ", ".join(names[node] for node in view.nodes)
        return f"coordinate{'s' * (len(view.nodes) > 1)} {','.join(map(str, view.nodes))}"
    assert isinstance(view, Tabulated)
    return f"the view “{_name(view)}” of each state"


def loss_in_words(problem: Problem) -> str:
    """What a move costs, unless it is 1 for a mistake. A name is trusted only if the table fits."""
    loss = problem.rules.loss
    if not isinstance(loss, MoveTable):
        return "The loss is the number of wrong coordinates." if loss is hamming else ""
    game = problem.game()
    own = [own_answer(game, answer) for answer in game.answers]
    for name, meaning in NAMED_LOSSES.items() if problem.rules.moves is None else ():
        with contextlib.suppress(InputError, TypeError, ValueError):  # they are not all numbers
            rows = zip(own, loss.rows.values(), strict=True)
            if all(row == [meaning(move, y) for y in own] for move, row in rows):
                summed = ", summed over the coordinates" if type(own[0]) is tuple else ""
                return f"The loss is the {name} difference of move and answer{summed}."
    if len(loss.rows) * len(loss.column) > MOST_SPELLED_LOSSES:
        least, most = min(map(min, loss.rows.values())), max(map(max, loss.rows.values()))
        return f"The loss, from {least} to {most}, is a table in the certificate."
    answers = ", ".join(bracketed(problem, answer) for answer in loss.column)
    show = bracketed if problem.rules.moves is None else show_move
    costs = (f"{show(problem, m)} costs {', '.join(map(str, row))}" for m, row in loss.rows.items())
    return f"Against the answers {answers}, the move {'; '.join(costs)}."


def nouns(rules: Rules) -> tuple[str, str]:
    """What a learner's total counts, if it is 1 and if not."""
    if rules.loss is zero_one:
        return "mistake", "mistakes"
    if rules.loss is hamming:
        return "wrong coordinate", "wrong coordinates"
    return "unit of loss", "units of loss"


def unit(rules: Rules, randomized: bool) -> str:
    return ("expected " if randomized else "") + nouns(rules)[1]


def amount(rules: Rules, total: str, randomized: bool) -> str:
    """Such as "1 mistake" or "7/4 expected mistakes"."""
    is_one = total == "1" and not randomized
    return f"{total} {nouns(rules)[0] if is_one else unit(rules, randomized)}"


def show_move(problem: Problem, move: Label) -> str:
    return problem.show(move) if problem.rules.moves is None else text(move)


def told(problem: Problem, example: Example) -> tuple[str, str]:
    """What a round tells the learner: in signs for a figure, and as a clause."""
    at = "" if example.shown is None else f" at {bracketed(problem, example.shown)}"
    if example.signal is None and example.answer is None:
        return "→ ?", "the round passes unseen"
    if example.signal is None:
        answer = example.answer
        return f"→ {problem.show(answer)}", f"the answer{at} is {bracketed(problem, answer)}"
    move, signal = example.signal
    if problem.rules.feedback is zero_one and problem.rules.moves is None:
        clause = f"the answer{at} is {'not ' * signal}{bracketed(problem, move)}"
        return f"{'≠' if signal else '→'} {problem.show(move)}", clause
    played = show_move(problem, move)
    return f"{played}: {text(signal)}", f"the move {played}{at} is told {text(signal)}"


def bracketed(problem: Problem, value: Label) -> str:
    """A state, a point or a label, inside a sentence."""
    shown = problem.show(value)
    return f"({shown})" if type(value) is tuple and not shown.startswith("{") else shown


def lasting(problem: Problem) -> str:
    if problem.horizon is None:
        return "The number of rounds has no limit."
    return f"The game lasts {counted(problem.horizon, 'round')}."
