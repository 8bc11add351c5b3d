"""`Adversary`: right and wrong constructions, what is said of them, and playing their proofs."""

import itertools
import random

import numpy as np
import pytest

import shatterproof
from shatterproof import Adversary, InputError, get_class
from shatterproof.engines.adversaries import trials
from shatterproof.planner import adversary as hearing
from shatterproof.planner.plan import Plan
from shatterproof_verify.rejection import Rejected


def counter(n, mistake=lambda path, matrix: None):
    """A token walks down the nodes, and the last node shows one bit for each step."""

    def witness(path):
        matrix = [[int(j == i - 1) for j in range(n)] for i in range(n - 1)] + [[*path, 0]]
        mistake(path, matrix)
        return matrix

    return Adversary(start=[1] + [0] * (n - 1), forks=n - 1, witness=witness)


def networks(c, n):
    return [total > 0 for total in c.matvec(c.matrix(n, n), c.state(n))]


@pytest.fixture
def no_trees(monkeypatch):
    monkeypatch.setattr(trials, "MAX_TREE_FORKS", 0)
    monkeypatch.setattr(trials, "MOST_IN_BATCH", 40)


def is_right(cls, adversary):
    """By plain enumeration: the bits are shown in order, each by a fork."""
    streams = {}
    for path in itertools.product((0, 1), repeat=adversary.forks):
        try:
            member = cls.function(adversary.witness(path))
        except InputError:
            return False
        streams[path] = [tuple(adversary.start)]
        for _ in range(1 << cls.n):
            streams[path].append(cls.apply(member, streams[path][-1]))

    def splits(paths, bit):
        if bit == adversary.forks:
            return True
        rounds = zip(*(streams[path] for path in paths), strict=True)
        states = next((states for states in rounds if len(set(states)) > 1), None)
        if states is None or len({*zip(states, (p[bit] for p in paths), strict=True)}) != 2:
            return False
        return all(splits([p for p in paths if p[bit] == side], bit + 1) for side in (0, 1))

    return splits(list(streams), 0)


def seeded(n, seed):
    """The counter, with one entry changed on the paths that have some given bits."""
    rng = random.Random(seed)
    pattern = {bit: rng.randrange(2) for bit in rng.sample(range(n - 1), rng.randrange(n))}
    i, j, weight = rng.randrange(n), rng.randrange(n), rng.choice([0, 1, 1, 1, 2])

    def mistake(path, matrix):
        if all(path[bit] == value for bit, value in pattern.items()):
            matrix[i][j] = weight

    return counter(n, mistake)


@pytest.mark.parametrize("whole_tree", [True, False])
def test_seeded_constructions_are_judged_as_plain_enumeration_judges_them(whole_tree, request):
    if not whole_tree:
        request.getfixturevalue("no_trees")
    cls, verdicts = get_class("threshold:n=5"), []
    for seed in range(50):
        adversary, result = seeded(5, seed), None
        verdicts.append(is_right(cls, adversary))
        try:
            result = shatterproof.hunt(cls, adversary=adversary)
        except Rejected:
            assert not verdicts[-1], seed
        else:
            assert verdicts[-1], seed
            assert result.lower == 4 or (not whole_tree and result.tested == 4)
    assert 10 < sum(verdicts) < 40


def test_the_checker_finds_a_flaw_that_sampling_misses(monkeypatch):
    def mistake(path, matrix):
        if path[3:7] == (1, 0, 0, 1):
            matrix[0][15] = 1  # a second token sets out, and may mask a later bit

    monkeypatch.setattr(trials.Trial, "test_some", lambda trial: None)
    with pytest.raises(Rejected, match=r"paths [01]{3}1001[01]{12} and [01]{19}"):
        shatterproof.hunt("threshold:n=20", adversary=counter(20, mistake))


MINE = """
from shatterproof import Adversary

def stuck(n):
    def witness(path):
        return [[0, 0, 0], [1, 0, 0], [path[0], 0, 0]]
    return Adversary(start=(1, 0, 0), forks=2, witness=witness)

def outside(n):
    return Adversary(start=(1, 0, 0), forks=1, witness=lambda path: [[2 * path[0]] * 3] * 3)

def faulty(n):
    return Adversary(start=(1, 0, 0), forks=1, witness=lambda path: path[5])

def parity(n):
    def witness(path):
        shown = [sum(path[: t + 1]) % 2 for t in range(n - 1)]
        return [[int(j == i - 1) for j in range(n)] for i in range(n - 1)] + [[*shown, 0]]
    return Adversary(start=[1] + [0] * (n - 1), forks=n - 1, witness=witness)
"""


@pytest.fixture
def mine(cli, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return lambda name, *words: cli(*words, "--adversary", f"mine.py:{name}")


def test_a_wrong_construction_gets_its_paths_their_streams_and_the_round(mine):
    for command in (["hunt"], ["solve"], ["check", "C >= 2"]):
        finished = mine("stuck", *command, "threshold:n=3")
        said = finished.out + finished.err
        assert finished.code == 1
        assert "paths 00 and 01 must part, but never do: by round 3" in said
        assert "  00: 1,0,0 -> 0,1,0 -> 0,0,0 -> 0,0,0\n  01: 1,0,0 -> 0,1,0" in said
    finished = mine("outside", "hunt", "threshold:n=3")
    assert finished.code == 1
    assert "the witness of path 1 is not in the class" in finished.out + finished.err


def test_a_fault_in_the_users_code_is_bad_input(mine):
    finished = mine("faulty", "hunt", "threshold:n=3")
    assert finished.code == 2
    assert "witness((0,))" in finished.err


def test_what_is_only_tested_raises_no_bound_and_settles_no_claim(mine, no_trees, monkeypatch):
    [result] = mine("parity", "hunt", "threshold:n=20", "--json").json
    assert (result["lower"], result["tested"]) == (0, 19)
    assert "paths, not certified" in mine("parity", "hunt", "threshold:n=20").out
    # With no search, nothing else can reach the bound.
    monkeypatch.setattr(Plan, "open", lambda plan: None)
    monkeypatch.setattr(Plan, "settle", lambda plan, *_: None)
    monkeypatch.setattr(Plan, "hunt", lambda plan, *_, **__: setattr(plan, "huntable", False))
    finished = mine("parity", "check", "C >= 19", "threshold:n=20", "--timeout", 20)
    assert finished.out.startswith("undecided")
    assert "the adversary's 19 is tested on" in finished.out


def test_a_function_is_given_the_keys_that_it_names():
    classes = [shatterproof.python_class(networks, n=n) for n in (3, 4)]
    assert shatterproof.check("C >= n - 1", classes, adversary=counter).verdict == "holds"
    with pytest.raises(InputError, match="asks for m"):
        shatterproof.hunt("threshold:n=3", adversary=lambda m: counter(m))


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("cannot bound", {"measure": "randomized"}),
        ("give it points=", {"measure": "L"}),
        ("does not begin at", {"start": (0, 1, 0)}),
    ],
)
def test_an_adversary_for_another_game_is_refused(words, keys):
    with pytest.raises(InputError, match=words):
        shatterproof.hunt("threshold:n=3", adversary=counter, **keys)


def test_a_witness_is_written_as_the_class_was(no_trees):
    copiers = shatterproof.Network(
        values=["ab"] * 6,
        parameters=lambda i: [f"node {j}" for j in range(6)],
        step=lambda i, p, x: x[int(p[-1])],
    )
    twins = Adversary(
        start=tuple("abaaaa"),
        forks=2,
        witness=lambda path: [f"node {j}" for j in (0, 1, 1, 2 * path[1], path[0], 5)],
    )
    result = shatterproof.hunt(copiers, adversary=twins)
    assert (result.lower, result.certificate["proofs"]["lower"]["kind"]) == (2, "rule-template")
    as_array = Adversary(
        start=(1, 0, 0), forks=2, witness=lambda p: np.array(counter(3).witness(p), float)
    )
    for cls in ("threshold:n=3", shatterproof.python_class(networks, n=3)):
        assert shatterproof.hunt(cls, adversary=as_array).lower == 2


def diagonal(**more):
    """Each point shows one entry of the diagonal."""
    return Adversary(
        forks=3,
        witness=lambda path: np.diag(path),
        points=lambda path: np.eye(3, dtype=int),
        **more,
    )


def test_a_search_that_cannot_start_loses_no_adversary():
    points = np.eye(30, dtype=int)[:1]
    one = Adversary(forks=1, witness=lambda path: np.diag(path * 30), points=lambda path: points)
    assert shatterproof.hunt("threshold:n=30", measure="L", adversary=one, budget=0).lower >= 1


def lying(lies):
    """The zero matrix serves, if it may be wrong in each round that shows a 1."""
    return Adversary(start=(0,), forks=lies, witness=lambda _: [[0]], answers=lambda p: [*zip(p)])


def test_resets_and_errors_are_counted():
    assert shatterproof.hunt("threshold:n=3", adversary=diagonal(), resets=2).lower == 3
    assert shatterproof.hunt("threshold:n=1", adversary=lying(2), errors=2).lower == 2
    with pytest.raises(Rejected, match="leaves its trajectory in rounds 2, 3"):
        shatterproof.hunt("threshold:n=3", adversary=diagonal(), resets=1)
    with pytest.raises(Rejected, match="on path 11 its witness is wrong in rounds 1, 2"):
        shatterproof.hunt("threshold:n=1", adversary=lying(2), errors=1)
    with pytest.raises(Rejected, match="up to the horizon"):
        shatterproof.hunt("threshold:n=4", adversary=counter, horizon=2)


def voters():
    leaders = lambda path: [0, 1, 1, 2 * path[1], path[0]]  # noqa: E731
    return Adversary(start=(0, 2, 0, 0, 0), forks=2, witness=leaders)


@pytest.mark.parametrize(
    ("cls", "adversary", "game", "kind"),
    [
        (shatterproof.python_class(networks, n=7), counter, {}, "rule-template"),
        (shatterproof.python_class(networks, n=4), counter, {"horizon": 5}, "rule-template"),
        ("voter:n=5,q=3", voters, {}, "rule-template"),
        ("threshold:n=3", diagonal(), {"measure": "L"}, "example-tree"),
        ("threshold:n=3", diagonal(), {"resets": 2, "loss": "hamming"}, "example-tree"),
        ("threshold:n=1", lying(2), {"errors": 2}, "example-tree"),
    ],
)
def test_the_proofs_can_be_played_drawn_and_explained(
    cls, adversary, game, kind, monkeypatch, tmp_path
):
    monkeypatch.setattr(hearing, "SMALL_TREE", 0)
    result = shatterproof.hunt(cls, adversary=adversary, **game)
    assert result.certificate["proofs"]["lower"]["kind"] == kind
    assert shatterproof.simulate(result, "memorize").mistakes >= result.lower
    file = tmp_path / "streams.jsonl"
    shatterproof.write_streams(result, file, count=2**result.lower)
    assert shatterproof.verify(file)
    assert {len(stream.forced) for stream in shatterproof.streams(result)} == {result.lower}
    picture = shatterproof.draw(result)
    assert "<svg" in picture.html()
    assert "<svg" in shatterproof.draw(result, learner="memorize").svg
    assert f"{result.lower} forks" in " ".join(shatterproof.explain(result).text().split())


def test_select_is_indexing_with_zeros_outside():
    def selecting(c):
        return c.select(c.integer(-2, 4) + 2 * c.bit(), c.state(5))

    cls = shatterproof.python_class(selecting)
    for amount, more, x in itertools.product(range(7), (0, 1), cls.states()):
        index = amount - 2 + 2 * more
        member = cls.function([*(amount >> place & 1 for place in range(3)), more])
        assert cls.apply(member, x) == (x[index] if 0 <= index < 5 else 0)
