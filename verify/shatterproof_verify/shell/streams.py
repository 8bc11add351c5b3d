"""Check streams against the tree of a lower bound that has already been accepted.

A stream's witness must be in the class, and from x_0 must follow the stream's path down the tree.
The stream itself may stray from that flow: its two losses say how often. Its forced rounds are the
tree's forks before it first strays, so at each of them another answer was just as possible.
"""

import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Poll, State, vector
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs.strategy import label
from shatterproof_verify.proofs.template import read_template
from shatterproof_verify.rejection import Rejected, items, require, whole
from shatterproof_verify.shell.examples import lines_of
from shatterproof_verify.shell.lines import Lines, has_lines
from shatterproof_verify.shell.own_values import OwnValues
from shatterproof_verify.shell.stream_files import COLUMNS, GAME_COLUMNS, Record
from shatterproof_verify.templates import read_rule_template

MAX_ENTRY = 10**4000  # Python refuses to print or read integers much longer

# Given a path and a witness: the states that the flow must begin with, and the rounds that fork.
Route = Callable[[str, Function], tuple[Sequence[State], list[int]]]


@dataclass
class Tally:
    streams: int = 0
    rounds: int = 0
    forced: int = 0
    noisy: int = 0
    unrealizable: int = 0  # some state is followed by two different states

    def add(self, steps: Sequence[tuple[State, State]], forced: int, noisy: bool) -> None:
        """Count a stream, given as each round's input and answer."""
        self.streams += 1
        self.rounds += len(steps)
        self.forced += forced
        if noisy:
            self.noisy += 1
            self.unrealizable += len(set(steps)) > len(dict(steps))

    def to_json(self) -> dict[str, Json]:
        return dict(vars(self))

    def __str__(self) -> str:
        return (
            f"{self.streams} stream{'s' * (self.streams != 1)}\n"
            "  each witness is in the class, and follows its path down the tree\n"
            f"  forced rounds: {self.forced} of {self.rounds}, each a fork of that tree\n"
            f"  losses recounted: {self.streams - self.noisy} streams have none; "
            f"{self.noisy} are noisy, and {self.unrealizable} of those fit no function at all"
        )


def check_streams(certificate: Certificate, records: Iterable[Record], poll: Poll) -> Tally:
    problem, proof = certificate.problem, certificate.proofs["lower"]
    columns: Sequence[str] = COLUMNS
    if has_lines(problem, proof):
        columns, check = GAME_COLUMNS, partial(_check_line, lines_of(certificate, poll))
    else:
        playable = problem.is_game and proof["kind"] in ROUTES
        require(playable, "proof kind", f"a {proof['kind']} proof has no streams")
        route = ROUTES[proof["kind"]](problem, proof)
        check = partial(_check_stream, problem, int(certificate.bounds["lower"]), route)
    tally, carried, own_values = Tally(), None, OwnValues(certificate.labelled().problem)
    for place, record in records:
        try:
            complete = type(record) is dict and record.keys() >= set(columns)
            require(complete, "format", f"a stream needs the fields {', '.join(columns)}")
            carried = carried or record["certificate"]
            same = record.get("certificate") in (None, carried)
            require(same, "format", "the certificate differs from the first stream's")
            check(record, tally)
            if record.get("own") is not None:
                parts = [part for part in ("states", "inputs", "answers") if part in columns]
                rounds = {part: label(record[part]) for part in parts}
                own = own_values.of(rounds, problem.cls.function(record["witness"]))
                require(record["own"] == own, "labels", f"own must be {brief(own)}")
        except Rejected as rejection:
            raise Rejected(rejection.rule, f"in {place}, {rejection.detail}") from None
    return tally


def _check_line(lines: Lines, record: Json, tally: Tally) -> None:
    """The stream is the line of play that its path names, and no function beats its witness."""
    require(type(record["path"]) is str, "path", "the path must be text")
    game, rule = lines.game, "path"
    try:
        line, rule = lines.follow(record["path"]), "membership"
        witness = game.cls.function(record["witness"])
    except InputError as error:
        raise Rejected(rule, str(error)) from None
    inputs = tuple(example.shown for example in line.examples)
    (loss, answers), (least, _) = line.retrace(witness), line.retrace(line.witness())
    require(loss == least, "loss", f"the witness is wrong in {loss} rounds, the best in {least}")
    odds = str(line.probability) if lines.has_odds else None
    for name, rule, truth in (
        ("inputs", "path", inputs),
        ("answers", "path", answers),
        ("forced", "forced rounds", line.forced),
        ("loss", "loss", int(loss) if loss.denominator == 1 else str(loss)),
        ("probability", "probability", odds),
    ):
        if label(record[name]) != truth:
            raise Rejected(rule, f"{name} must be {brief(truth)}, not {brief(record[name])}")
    tally.add(list(zip(inputs, answers, strict=True)), len(line.forced), bool(loss))


def _check_stream(problem: Problem, k: int, route: Route, record: Json, tally: Tally) -> None:
    cls, path = problem.cls, record["path"]
    if type(path) is not str or len(path) != k or path.strip("01"):
        raise Rejected("path", f"the path must be {k} characters 0 or 1, not {brief(path)}")
    try:
        states = list(map(cls.state, items(record["states"], "the states")))
        witness = cls.function(record["witness"])
    except InputError as error:
        raise Rejected("membership", str(error)) from None
    beginning, forks = route(path, witness)
    rounds = len(states) - 1
    require(rounds >= max(forks, default=0), "path", "the stream ends before its last fork")
    require(problem.horizon is None or rounds <= problem.horizon, "horizon", "it runs too long")
    require(problem.start in (None, states[0]), "start", "it is not the claim's start")

    step, flow = _stepper(cls, witness), states[:1]
    for _ in range(rounds):
        flow.append(step(flow[-1]))
        if cls.state_count is None and max(map(abs, vector(flow[-1]))) > MAX_ENTRY:
            raise TooLarge("a witness's flow passes 4000 digits")
    on_path = all(map(operator.eq, flow, beginning))
    require(on_path, "path", "the witness does not follow the path from x_0")

    strays = [t for t in range(rounds + 1) if states[t] != flow[t]]
    first = strays[0] if strays else rounds + 1
    misses = [t for t in range(first, rounds + 1) if step(states[t - 1]) != states[t]]
    for name, wrong in (("flow_loss", strays), ("markov_loss", misses)):
        if whole(record[name], name) != len(wrong):
            where = f"; the witness first fails in round {first}" if wrong else ""
            raise Rejected("loss", f"{name} is {len(wrong)}, not {brief(record[name])}{where}")
    forced = [t for t in forks if t < first]
    if [whole(t, "a forced round") for t in items(record["forced"], "forced")] != forced:
        raise Rejected("forced rounds", f"they are {brief(forced)}, not {brief(record['forced'])}")

    tally.add(list(itertools.pairwise(states)), len(forced), bool(strays))


def _stepper(cls: FunctionClass, witness: Function) -> Callable[[State], State]:
    if not cls.weights or cls.weights.signed or not cls.weights.complete:
        return partial(cls.apply, witness)
    rows = [int.from_bytes(row) for row in witness]

    def step(state: State) -> State:
        """With weights 0 and 1, a node fires if its row meets the state."""
        on = int.from_bytes(vector(state))
        return tuple([1 if row & on else 0 for row in rows])

    return step


def _tree(problem: Problem, proof: Json) -> Route:
    def route(path: str, witness: Function) -> tuple[Sequence[State], list[int]]:
        node = proof["root"]
        states, forks = list(node["states"]), []
        for bit in path:
            node = node["children"][int(bit)]
            forks.append(len(states))
            states += node["states"]
        return list(map(problem.cls.state, states)), forks

    return route


def _template(problem: Problem, proof: Json) -> Route:
    template = read_template(problem, proof)

    def route(path: str, witness: Function) -> tuple[Sequence[State], list[int]]:
        chosen = list(itertools.compress(template.free.values(), map(int, path)))
        require(witness == template.matrix(chosen), "path", "the witness is not the path's matrix")
        return [template.start], list(template.free)

    return route


def _rule_template(problem: Problem, proof: Json) -> Route:
    template = read_rule_template(problem.cls, len(proof["rounds"]), proof)

    def route(path: str, witness: Function) -> tuple[Sequence[State], list[int]]:
        member = template.member(list(map(int, path)))
        require(witness == member, "path", "the witness is not the path's member")
        return [template.start], proof["rounds"]

    return route


def _chain(problem: Problem, proof: Json) -> Route:
    maps, scale, basis = problem.cls.linear, proof["scale"], list(map(dict, proof["basis"]))
    assert maps is not None
    dot, n = maps.ring.dot, maps.n

    def route(path: str, witness: Function) -> tuple[Sequence[State], list[int]]:
        states = [
            tuple(dot((b.get(i, 0), basis[0].get(i, 0)), (scale, s * scale)) for i in range(n))
            for b, s in zip(basis, map(int, "0" + path[:-1]), strict=True)
        ]
        last = states[-1] if path[-1] == "1" else (0,) * n
        return [*states, last], list(range(1, len(path) + 1))

    return route


def _zero(problem: Problem, proof: Json) -> Route:
    return lambda path, witness: ([], [])


ROUTES = {
    "tree": _tree,
    "template": _template,
    "rule-template": _rule_template,
    "chain": _chain,
    "zero": _zero,
}
