"""The adversaries that fork: trees, templates and chains."""

from collections.abc import Iterator

from shatterproof.explaining.document import Blocks, listed
from shatterproof.explaining.parameters import Witnesses, partial
from shatterproof.numerals import counted, raised
from shatterproof.words.games import bracketed
from shatterproof.words.members import describe_member
from shatterproof.words.titles import chain_vector, indexed
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Value
from shatterproof_verify.proofs.strategy import label
from shatterproof_verify.proofs.template import read_template
from shatterproof_verify.templates import read_rule_template

LISTED_FORKS = 3


def _opening(problem: Problem, bound: Value, start: str) -> str:
    carried = " It plays the plain game, which costs the learner no less under the changed rules."
    return (
        f"The adversary starts from {start}. On every line of play it reaches "
        f"{counted(int(bound), 'fork')}. At a fork it has two answers, each of which fits some "
        "member together with all that came before, and it shows one that the learner did not "
        "predict." + carried * bool(problem.options)
    )


def _state(cls: FunctionClass, raw: Json) -> str:
    [text] = listed([cls.show(cls.state(raw))], 1)
    return f"({text})" if type(raw) is list and text[0] != "{" else text


def tree(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, root = problem.cls, proof["root"]
    yield _opening(problem, bound, _state(cls, root["states"][0]))
    witnesses = Witnesses(cls, root)
    yield (
        f"The certificate lists {counted(2 ** int(bound), 'stream')}, each with a witness: a "
        "member that produces it. "
        + ("All the witnesses share this:" if (shared := [*witnesses.shared()]) else "")
        + ("No parameter is the same in all the witnesses." if not shared else "")
    )
    yield listed(shared, len(shared))
    if reveals := {depth: p for depth, p in sorted(witnesses.reveals.items()) if p}:
        yield (
            "A fork reveals a parameter if the witnesses on each side of it agree on that "
            "parameter, and the two sides differ. Whatever came before:"
        )
        lines = (f"fork {d + 1} reveals {_some(witnesses.spelled(p))}" for d, p in reveals.items())
        yield listed(lines, len(reveals))
    if others := [str(depth + 1) for depth in range(int(bound)) if depth not in reveals]:
        forks = f"fork{'s' * (len(others) > 1)} {', '.join(others)}"
        yield f"No one parameter is revealed on every line of play by {forks}."

    def rows(node: Json, path: str) -> Iterator[str]:
        text = "  " * len(path) + " → ".join(_state(cls, x) for x in node["states"])
        if "witness" in node:
            member = describe_member(cls, cls.function(node["witness"]))
            yield f"{text}. Witness: {'; '.join(map(str, member))}"
        elif len(path) == LISTED_FORKS:
            yield f"{text}, and then {counted(int(bound) - len(path), 'more fork')}"
        else:
            own = witnesses.forks[path] if len(path) not in reveals else []
            yield f"{text}, and then a fork" + (f" that reveals {_some(own)}:" if own else ":")
            for side, child in enumerate(node["children"]):
                yield from rows(child, path + str(side))

    yield "The streams are:" if bound <= LISTED_FORKS else "The streams begin:"
    yield listed(rows(root, ""), 0)


def _some(parameters: list[str]) -> str:
    others = len(parameters) - 1
    return parameters[0] + (f", and {counted(others, 'other parameter')}" if others else "")


def template(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, network = problem.cls, read_template(problem, proof)
    on = [cls.nodes[i] if cls.nodes else str(i) for i, bit in enumerate(network.start) if bit]
    yield _opening(problem, bound, f"the state whose nodes on are {{{', '.join(on)}}}")
    yield (
        f"It plays one network, and may keep or drop each of {counted(int(bound), 'free edge')}"
        f". That gives 2{raised(str(bound))} witnesses, which share this:"
    )
    fixed = describe_member(cls, network.matrix([]))
    fullest = describe_member(cls, network.matrix(list(network.free.values())))
    shared = [
        str(line) if line == full else partial(line, list(line.terms.values()))
        for line, full in zip(fixed, fullest, strict=True)
        if line == full or line.terms
    ]
    yield listed(shared, len(shared))
    yield (
        "Each free edge has a round. No state before that round depends on it, and the state of "
        "that round does, whatever the other edges are. So the round is a fork, which reveals it:"
    )
    rounds = (
        f"round {t}: “{partial(fullest[i], [fullest[i].terms[j]])}” or not"
        for t, (i, j, _) in network.free.items()
    )
    yield listed(rounds, len(network.free))


def rule_template(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, k = problem.cls, int(bound)
    template = read_rule_template(cls, k, proof)
    yield _opening(problem, bound, _state(cls, proof["start"]))
    yield (
        f"A path of {counted(k, 'bit')} chooses its witness, which gives 2{raised(str(k))} "
        "members. On the path of zeros it is:"
    )
    usual = template.member([0] * k)
    yield listed(lines := describe_member(cls, usual), len(lines))
    yield (
        "Each bit has a round. No state before that round depends on it, and the state of that "
        "round does, whatever the other bits are. So the round is a fork, which reveals it. Set "
        "alone, each bit changes the witness to this:"
    )

    def change(bit: int, t: int) -> str:
        own = _settings(cls, template.member([int(j == bit) for j in range(k)]))
        changed = (new for new, old in zip(own, settings, strict=True) if new != old)
        return f"round {t}: {'; '.join(changed)}"

    settings = _settings(cls, usual)
    yield listed(map(change, range(k), proof["rounds"]), k)


def _settings(cls: FunctionClass, member: Function) -> list[str]:
    """A member in small pieces. For a user's circuit, each is one number that was declared."""
    if not cls.captions.bits:
        return list(map(str, describe_member(cls, member)))
    pieces = []
    for name, value in cls.captions.declared(member).items():
        if type(value) is list:
            pieces += [f"{name}[{i}] = {entry}" for i, entry in enumerate(value)]
        else:
            pieces.append(f"{name} = {value}")
    return pieces


def example_tree(problem: Problem, bound: Value, proof: Json) -> Blocks:
    cls, rules = problem.cls, problem.rules
    but = f", but for at most {counted(rules.errors, 'round')}" if rules.errors else ""
    yield (
        f"On every line of play the adversary reaches {counted(int(bound), 'fork')}. At a fork it "
        "has two answers for one point, and it shows one that the learner did not predict. The "
        f"certificate lists {counted(2 ** int(bound), 'stream')}, each with a witness: a member "
        f"that gives its answers{but}. With “x → y” for the answer y at the point x, they begin:"
    )

    def rows(node: Json, depth: int) -> Iterator[str]:
        rounds = (" → ".join(bracketed(problem, label(z)) for z in row) for row in node["rounds"])
        text, then = "  " * depth + "; ".join(rounds), ", and then " if node["rounds"] else ""
        if "witness" in node:
            member = describe_member(cls, cls.function(node["witness"]))
            yield f"{text}{'. ' * bool(then)}Witness: {'; '.join(map(str, member))}"
        elif depth == LISTED_FORKS:
            yield f"{text}{then}{counted(int(bound) - depth, 'more fork')}"
        else:
            yield f"{text}{then}a fork:"
            for child in node["children"]:
                yield from rows(child, depth + 1)

    yield listed(rows(proof["root"], 0), 0)


def chain(problem: Problem, bound: Value, proof: Json) -> Blocks:
    k = int(bound)
    yield _opening(problem, bound, "x₀ = v₀")
    yield "It uses these linearly independent vectors, where e₀, e₁, … are the unit vectors:"
    yield listed(
        (f"{indexed('v', t)} = {chain_vector(problem.cls, proof, t)}" for t in range(k)), k
    )
    yield (
        "Each state but the last is independent of those before it. So the past does not fix its "
        "image, and each round is a fork that reveals the image of one more state:"
    )
    rounds = [f"{indexed('v', t)} or {indexed('v', t)} + v₀" for t in range(1, k)]
    rounds.append(f"0 or {indexed('x', k - 1)}")
    yield listed((f"round {t}: {indexed('x', t)} is {x}" for t, x in enumerate(rounds, 1)), k)
    yield (
        "The witness of a stream sends each state to the next, and a complement of their span "
        f"to 0. Its rank is at most {max(k - 1, 1)}."
    )
