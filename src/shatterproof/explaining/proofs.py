"""Each kind of proof in words. A kind that is not here is told by its checker's docstring."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from shatterproof.explaining import strategies, trees
from shatterproof.explaining.document import Blocks, listed
from shatterproof.numerals import counted, raised
from shatterproof.words.games import bracketed
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Value
from shatterproof_verify.proofs.lemma import LEMMAS
from shatterproof_verify.proofs.strategy import label

LEMMA_WORDS = {
    "horizon": "Any learner makes at most one mistake in a round.",
    "counting": "The learner predicts the answer that most of the remaining members give. Each "
    "mistake at least halves them, and there are fewer than 2{above} at first.",
    "span": "If a state is a linear combination of earlier ones, its image is the same combination "
    "of their images, and the learner predicts that. So it errs only at independent states. There "
    "are at most as many as the dimension, and all but the first lie in the member's range.",
    "cycles": "No weight is negative. The cycles lemma bounds the number of streams that such "
    "networks can produce in one tree, and that bound is below the 2{above} that one more mistake "
    "would need. It gives no explicit learner.",
    "first-round": "The first round leaves each node only the rules that agree with it. The "
    "learner then votes on each node, so each later mistake halves some node's rules.",
    "acyclic": "The positive edges form no cycle, and a node that is on in round t ends a path of "
    "t such edges. So every node is off after round {bound}, and the learner predicts that.",
    "symmetric": "Reading is mutual, so from round 1 on a node that is on is on again two rounds "
    "later. From round 3 the learner predicts the state before the last. Each mistake adds to the "
    "nodes that are on in two successive states, of which there are at most {bound}.",
    "span-hamming": "The learner pays only at a state outside the span of the earlier ones, and at "
    "most 1 for each coordinate. Over GF(2) it predicts all ones there. If every coordinate is "
    "then wrong, the state is zero and stays so.",
    "recurrence": "In dimension n, the observed coordinate obeys a linear recurrence of order n, "
    "which its first 2n terms fix. Over GF(2) with n > 1, no stream has n zeros and then a one, so "
    "one of the rounds before then offers no choice.",
    "span-vote": "In dimension n, the learner predicts by the span of the earlier states, and errs "
    "at most n times outside it. Once it is contradicted inside, the error was in one of n + 1 "
    "rounds. It predicts as most of those suspects imply, and each mistake halves them.",
}


def told(problem: Problem, side: str, bound: Value, proof: Json) -> Blocks:
    """The proof must have been accepted."""
    if kind := KINDS.get((proof["kind"], side)):
        yield from kind.tell(problem, bound, proof)
    else:
        module = importlib.import_module(f"shatterproof_verify.proofs.{_module(proof)}")
        yield f"The proof is of the kind “{proof['kind']}”, which the checker describes so:"
        yield " ".join((module.__doc__ or "").split())


def grounds(side: str, proof: Json) -> list[str]:
    """What the checker did for a proof and for those inside it."""
    kind = KINDS.get((proof["kind"], side))
    found = [kind.check if kind else f"ran its module proofs/{_module(proof)}.py"]
    rows = [row for part in proof.values() for row in (part if type(part) is list else [part])]
    for inner in (row.get("proof", row) for row in rows if type(row) is dict):
        found += grounds(side, inner) if "kind" in inner else []
    return list(dict.fromkeys(found))


def _module(proof: Json) -> str:
    return str(proof["kind"]).replace("-", "_")


def _saying(text: str) -> Callable[[Problem, Value, Json], Blocks]:
    return lambda problem, bound, proof: iter([text.format(bound=bound, more=bound + 1)])


def _show(problem: Problem, raw: Json) -> str:
    return bracketed(problem, label(raw))


def _lemma(problem: Problem, bound: Value, proof: Json) -> Blocks:
    name, above = proof["name"], raised(str(bound + 1))
    own = LEMMA_WORDS[name].format(bound=bound, above=above) if name in LEMMA_WORDS else None
    yield f"The {name} lemma gives {bound}. {own or getattr(LEMMAS.get(name), '__doc__', '') or ''}"


def _learner(problem: Problem, bound: Value, proof: Json) -> Blocks:
    exceptions = sum(prediction is not None for _, _, prediction in proof["advice"])
    positions = counted(exceptions, "position")
    listing = f"The certificate lists {positions} at which it predicts another. "
    yield (
        "The learner keeps the members that fit the stream so far. It predicts the favourite: the "
        "state that most of them give next, and of those the last in the class's order. "
        + (listing if exceptions else "It needs no exception. ")
        + f"On no stream does it make more than {counted(int(bound), 'mistake')}."
    )


def _halving(problem: Problem, bound: Value, proof: Json) -> Blocks:
    advice, cls = proof.get("advice"), problem.cls
    if cls.linear and cls.n <= bound and not (advice or proof.get("symmetries")):
        label = "the label that they share, which they do in the span of the earlier points"
    elif advice is None:
        label = "the label after which the most mistakes could still be forced"
    else:
        but = f", but for the certificate's {counted(len(advice), 'row')} of exceptions"
        label = "the label that most of them give" + but * bool(advice)
    yield (
        "An online learner is shown any points. It keeps the members that fit the labels so far, "
        f"and predicts {label}"
        + f". It makes at most {counted(int(bound), 'mistake')}."
        + (
            " That bounds the Littlestone dimension, which is at least this one."
            if problem.measure != "littlestone"
            else ""
        )
    )


def _littlestone_tree(problem: Problem, bound: Value, proof: Json) -> Blocks:
    if "levels" in proof:
        yield "The adversary shows the points below in turn, and gives a label not predicted."
        yield from _mixtures(problem, bound, {"points": proof["levels"]})
        return
    yield (
        f"The adversary walks down a complete binary tree of depth {bound}. Each node has a point "
        "and two labels. It shows the point, gives a label that the learner did not predict, and "
        "goes on below that label. Some member fits each path. "
        + ("The top levels are:" if bound > 4 else "The tree is:")
    )
    rows, pending = [], [(0, "")]
    for point, *labels in proof["nodes"]:
        depth, after = pending.pop()
        left, right = (_show(problem, y) for y in labels)
        if depth < 4:
            rows.append(
                f"{'  ' * depth}{after}the point {_show(problem, point)}: {left} or {right}"
            )
        pending += [(depth + 1, f"after {y}, ") for y in (right, left) if depth + 1 < bound]
    yield listed(rows, len(rows))


def _mixtures(problem: Problem, bound: Value, proof: Json) -> Blocks:
    yield "Whichever of the two labels is chosen at each of these points, some member fits:"
    rows = ("{}: {} or {}".format(*(_show(problem, x) for x in row)) for row in proof["points"])
    yield listed(rows, int(bound))


def _pseudo_cube(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, points = problem.cls, proof["points"]
    yield f"The points are {'; '.join(_show(problem, x) for x in points)}. On them, members give:"
    members = map(cls.function, proof["functions"])
    rows = {"; ".join(cls.show(cls.apply(f, cls.state(x))) for x in points) for f in members}
    yield listed(sorted(rows), len(rows))
    yield "For each point, each of these patterns has another that differs from it only there."


def _scale(side: str) -> Callable[[Problem, Value, Json], Blocks]:
    def tell(problem: Problem, bound: Value, proof: Json) -> Blocks:
        yield (
            f"The number of mistakes that can be forced in d rounds never falls as d grows. So the "
            f"following {'shows that' if side == 'lower' else 'rules out that any'} "
            f"d {'=' if side == 'lower' else 'above'} {bound} reaches gamma times d."
        )
        if not proof["steps"]:
            yield "Gamma is above 1, and a round has at most one mistake."
        for step in proof["steps"]:
            horizon, mistakes = step["horizon"], step["mistakes"]
            rounds = "any number of rounds" if horizon is None else counted(horizon, "round")
            most = "at least" if side == "lower" else "at most"
            yield f"In {rounds}, {most} {counted(mistakes, 'mistake')} can be forced."
            timed = replace(problem, measure="evolution", horizon=horizon, options=())
            yield from told(timed, side, mistakes, step["proof"])

    return tell


def _last_fork(problem: Problem, bound: Value, proof: Json) -> Blocks:
    yield (
        f"From any state, two members that agree for {counted(proof['round'], 'round')} agree in "
        "the next one too: a SAT solver refuted the contrary. So no stream forks later than that, "
        "and it is enough to bound the mistakes until then."
    )
    yield from told(replace(problem, horizon=proof["round"]), "upper", bound, proof["within"])


def _no_horizon(problem: Problem, bound: Value, proof: Json) -> Blocks:
    yield "The bound holds however long the game goes on, and so within the horizon."
    yield from told(replace(problem, horizon=None), "upper", bound, proof["within"])


def _parts(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, parts = problem.cls, proof["parts"]
    yield (
        f"The wiring falls into {counted(len(parts), 'part')} with no edge between them. The "
        "learner predicts each part by itself, so it makes at most the sum of their mistakes."
    )

    def words(part: Json) -> str:
        names = ", ".join(cls.nodes[i] if cls.nodes else str(i) for i in part["nodes"])
        inner = told(Problem(cls.part(part["nodes"])), "upper", part["upper"], part["proof"])
        return f"{{{names}}}: at most {part['upper']}. " + " ".join(map(str, inner))

    yield listed(map(words, parts), len(parts))


class Kind(NamedTuple):
    tell: Callable[[Problem, Value, Json], Blocks]
    check: str  # what the checker did


NO_LARGER_SET = "No set of {more} points is shattered. There is no learner: the proof is a search."
KINDS = {
    ("zero", "lower"): Kind(
        _saying("None is needed: the value is never negative."), "had nothing to do"
    ),
    ("tree", "lower"): Kind(
        trees.tree,
        "tested that each witness is a member and produces its stream, and that the two answers "
        "at each fork differ",
    ),
    ("template", "lower"): Kind(
        trees.template,
        "followed the network for all choices of the free edges at once, and tested that each "
        "first matters in its own round",
    ),
    ("rule-template", "lower"): Kind(
        trees.rule_template,
        "tested, for all the paths at once, that each witness is a member and that each bit first "
        "matters in its own round",
    ),
    ("example-tree", "lower"): Kind(
        trees.example_tree,
        "tested that each witness is a member and gives its stream's answers as the game demands, "
        "and that the two answers at each fork differ",
    ),
    ("chain", "lower"): Kind(
        trees.chain, "tested the vectors against a dual basis, which shows them independent"
    ),
    ("littlestone-tree", "lower"): Kind(_littlestone_tree, "found a member for each path"),
    ("mixtures", "lower"): Kind(_mixtures, "found a member for each choice of labels"),
    ("pseudo-cube", "lower"): Kind(_pseudo_cube, "evaluated each member and found its neighbours"),
    ("strategy", "lower"): Kind(
        strategies.adversary, "worked out the learner's best reply exactly"
    ),
    ("strategy", "upper"): Kind(
        strategies.learner, "worked out the adversary's best reply exactly"
    ),
    ("scale", "lower"): Kind(_scale("lower"), "compared the bound with gamma"),
    ("scale", "upper"): Kind(_scale("upper"), "tested that the bounds cover every larger d"),
    ("lemma", "upper"): Kind(
        _lemma, "tested a lemma's conditions and did its arithmetic (the manual proves the lemma)"
    ),
    ("learner", "upper"): Kind(
        _learner,
        "played the learner against every answer that the class allows, less the lines of play "
        "that the manual's rules on halving, repeats, containment and symmetry settle",
    ),
    ("halving", "upper"): Kind(
        _halving,
        "followed every point and label until a count of the members, or the dimension of a linear "
        "class, was enough, and skipped those that a symmetry settles",
    ),
    ("mixtures", "upper"): Kind(_saying(NO_LARGER_SET), "searched all the larger sets of points"),
    ("peeling", "upper"): Kind(
        _saying(NO_LARGER_SET), "searched all the larger sets of points for a pseudo-cube"
    ),
    ("refutation", "upper"): Kind(
        _saying(
            "An adversary that forced {more} mistakes would satisfy a certain Boolean formula, and "
            "a SAT solver refuted that formula. So a learner exists, though the proof names none."
        ),
        "rebuilt the formula from the claim, and checked each step of its LRAT refutation",
    ),
    ("induction", "lower"): Kind(
        _saying(
            "The adversary is found by backward induction over the positions of the game. Against "
            "it every learner pays at least {bound}."
        ),
        "built that adversary itself, in exact arithmetic",
    ),
    ("induction", "upper"): Kind(
        _saying(
            "The learner is found by backward induction over the positions of the game. No stream "
            "makes it pay more than {bound}."
        ),
        "built that learner itself, in exact arithmetic",
    ),
    ("last-fork", "upper"): Kind(_last_fork, "checked the LRAT refutation of a later fork"),
    ("no-horizon", "upper"): Kind(_no_horizon, "dropped the horizon"),
    ("parts", "upper"): Kind(_parts, "tested that no edge joins two parts"),
}
