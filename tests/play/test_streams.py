import copy
import csv
import itertools
import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enumeration
from shatterproof import InputError, solve, verify
from shatterproof.commands.hunt import hunt
from shatterproof.play.adversaries import load_adversary
from shatterproof.play.streaming import stream_lines, streams, write_streams
from shatterproof.play.streaming.paths import draw_paths
from shatterproof.play.streaming.records import follow

TABLE = enumeration.table([[1, 2, 0], [1, 0, 0], [2, 2, 1], [2, 0, 0], [0, 1, 1]])
MAKERS = {
    "tree": lambda: solve("threshold:n=3"),
    "tree to a horizon": lambda: solve("threshold:n=2,weights=signed", horizon=6),
    "table": lambda: solve(TABLE),
    "circuit": lambda: solve("automaton:n=3"),
    "template": lambda: hunt("threshold:n=9", budget=0),
    "template to a horizon": lambda: hunt("threshold:n=9", horizon=15, budget=0),
    "symmetric template": lambda: hunt("threshold:n=8,symmetric=true", budget=0),
    "signed template": lambda: hunt("threshold:n=7,weights=signed", budget=0),
    "chain": lambda: solve("gf:n=4,q=5", start=[0, 2, 3, 1]),
    "chain of one": lambda: solve("intmat:n=1", horizon=3),
    "integer chain": lambda: solve("intmat:n=5,rank=3", start=[12, 20, 30, 0, 0], horizon=6),
    "zero": lambda: solve("gf:n=3,rank=0", horizon=4),
}


@pytest.fixture(scope="module", params=MAKERS)
def result(request):
    return MAKERS[request.param]()


def test_the_streams_of_all_paths_form_a_shattered_tree(result):
    cls, k = result.problem.cls, min(result.lower, 8)
    paths = ["".join(bits).ljust(result.lower, "1") for bits in itertools.product("01", repeat=k)]
    found, adversary = {s.path: s for s in streams(result, paths=paths)}, load_adversary(result)
    assert list(found) == paths
    for path, stream in found.items():
        witness, states = cls.function(stream.witness), stream.states
        assert all(cls.apply(witness, x) == y for x, y in itertools.pairwise(states))
        assert result.problem.horizon in (None, len(states) - 1)
        assert stream == follow(adversary.problem, adversary.forks, path)
        for i, t in enumerate(stream.forced[:k]):
            rival = found[path[:i] + "10"[int(path[i])] + path[i + 1 :]].states
            assert (rival[:t], rival[t] == states[t]) == (states[:t], False)


def test_noisy_streams_fit_no_function_and_state_their_losses(result):
    cls = result.problem.cls
    for stream in itertools.chain(*(streams(result, noise=rate) for rate in (1e-9, 0.3, 1))):
        states, f = stream.states, stream.witness
        pairs = list(itertools.pairwise(states))
        assert any(x == x2 and y != y2 for (x, y), (x2, y2) in itertools.combinations(pairs, 2))
        assert stream.markov_loss == sum(cls.apply(f, x) != y for x, y in pairs)
        flow = itertools.accumulate(states, lambda x, _, f=f: cls.apply(f, x))
        assert stream.flow_loss == sum(x != y for x, y in zip(flow, states, strict=True))


@pytest.mark.parametrize("noise", [0, 0.2])
@pytest.mark.parametrize("name", ["s.jsonl", "s.json.gz", "s.csv", "S.CSV.gz"])
def test_a_written_file_verifies_on_its_own(result, tmp_path, name, noise):
    count = min(20, 2**result.lower)
    write_streams(result, tmp_path / name, count=count, noise=noise)
    report = verify(tmp_path / name).to_json()
    assert (report["verified"], report["lower"], report["streams"]) == (True, result.lower, count)
    assert report["noisy"] == report["unrealizable"] == (count if noise else 0)
    assert noise or report["forced"] == count * result.lower


@pytest.mark.parametrize(("name", "k"), [("gf:n=64", 64), ("intmat:n=32,rank=20", 21)])
def test_any_path_of_a_long_chain(cli, name, k):
    cli("solve", name, "-o", "c.json")
    paths = ["0" * k, "1" * k, ("011" * k)[:k]]
    Path("paths.txt").write_bytes(b"\xef\xbb\xbf" + " \r\n\r\n".join(paths).encode())
    done = cli("streams", "c.json", "--paths", "paths.txt")
    assert [row["path"] for row in done.json] == paths
    Path("s").write_text(done.out)
    assert cli("verify", "s").code == 0


@given(st.integers(0, 6), st.integers(0, 99))
def test_drawing_every_path_gives_each_once(k, seed):
    every = ["".join(bits) for bits in itertools.product("01", repeat=k)]
    assert sorted(draw_paths(k, 2**k, random.Random(seed))) == every


def test_long_paths_are_distinct_and_random_to_the_end():
    paths = list(draw_paths(5000, 200, random.Random(0)))
    assert {len(path) for path in paths} == {5000}
    assert len({path[:64] for path in paths}) == len({path[-64:] for path in paths}) == 200


def test_streams_are_lazy_and_seeded():
    chain = solve("gf:n=40")
    first = list(itertools.islice(streams(chain, count=10**12, seed=3), 5))
    assert first == list(streams(chain, count=5, seed=3)) != list(streams(chain, count=5, seed=-3))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--count", 9], "has only 8"),
        (["--count", 0], "at least 1"),
        (["--paths", "short"], "short, line 2: a path needs 3 bits"),
        (["--paths", "letters"], "0s and 1s"),
        (["--paths", "empty"], "no paths"),
        (["--paths", "absent"], "cannot read"),
        (["--paths", "short", "--count", 1], "not both"),
        (["--noise", 1.5], "probability"),
        (["--noise", "nan"], "probability"),
        (["--format", "xml"], "jsonl or csv"),
        (["--paths", "out"], "it is an input"),
        (["-o", "c.json"], "it is an input"),
    ],
)
def test_bad_requests_get_one_line_and_keep_the_old_file(cli, arguments, message):
    cli("solve", "threshold:n=3", "-o", "c.json")
    files = {"short": "010\n01\n", "letters": "0x1", "empty": "\n", "out": "precious"}
    for name, text in files.items():
        Path(name).write_text(text)
    done = cli("streams", "c.json", *arguments, *([] if "-o" in arguments else ["-o", "out"]))
    assert (done.code, done.err.count("\n"), Path("out").read_text()) == (2, 1, "precious")
    assert message in done.err


def test_a_forged_certificate_gives_no_streams(cli):
    forged = solve("threshold:n=3").certificate
    forged["claim"]["lower"] = 2
    Path("c.json").write_text(json.dumps(forged))
    assert cli("streams", "c.json").code == 1


def records_of(result, **options):
    return [json.loads(line) for line in stream_lines(result, "jsonl", **options)]


def verdict_on(records, folder):
    (folder / "s.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return verify(folder / "s.jsonl")


def flipped(path):
    return path[:-1] + "10"[int(path[-1])]


FORGERIES = {
    "another path": ("path", lambda r, other: r.update(path=flipped(r["path"]))),
    "a short path": ("path", lambda r, other: r.update(path=r["path"][1:])),
    "another witness": ("path", lambda r, other: r.update(witness=other["witness"])),
    "another stream": ("loss", lambda r, other: r.update(states=other["states"])),
    "a cut stream": ("path", lambda r, other: r.update(states=r["states"][: r["forced"][-1]])),
    "no states": ("path", lambda r, other: r.update(states=[])),
    "a foreign state": ("membership", lambda r, other: r["states"].append([7] * 99)),
    "a foreign witness": ("membership", lambda r, other: r.update(witness=[[7]] * 99)),
    "a forced round more": ("forced rounds", lambda r, other: r["forced"].append(99)),
    "a forced round less": ("forced rounds", lambda r, other: r["forced"].pop()),
    "a Markovian loss": ("loss", lambda r, other: r.update(markov_loss=1)),
    "a flow loss": ("loss", lambda r, other: r.update(flow_loss=1)),
    "false for 0": ("format", lambda r, other: r.update(flow_loss=False)),
    "a missing field": ("format", lambda r, other: r.pop("forced")),
    "a second certificate": ("format", lambda r, other: r.update(certificate={"format": 1})),
}


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("kind", ["tree", "table", "template", "chain", "integer chain"])
def test_forged_streams_are_rejected_by_rule_and_line(kind, forgery, tmp_path):
    rule, forge = FORGERIES[forgery]
    records = records_of(MAKERS[kind](), count=2)
    forge(records[1], records[0])
    assert verdict_on(records, tmp_path).reason.startswith(f"{rule}: in line 2")


def test_other_forgeries(tmp_path):
    def reason(records):
        return verdict_on(records, tmp_path).reason

    honest = records_of(solve("intmat:n=3,rank=1", horizon=4), count=2)
    assert "has no certificate" in reason(honest[1:])
    assert reason([honest[0] | {"states": honest[0]["states"] + [[0, 0, 0]]}]).startswith("horizon")
    assert "rank" in reason([honest[0] | {"witness": [[1, 0, 0], [0, 1, 0], [0, 0, 0]]}])
    moved = copy.deepcopy(honest)
    moved[0]["certificate"]["claim"]["lower"] = 3
    assert reason(moved).startswith("membership")
    assert not verify(tmp_path / "s.jsonl", only="upper")

    [noisy] = records_of(MAKERS["template"](), count=1, noise=1)
    assert reason([noisy | {"markov_loss": noisy["markov_loss"] - 1}]).startswith("loss")
    assert reason([noisy | {"forced": list(range(1, 11))}]).startswith("forced rounds")


junk = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats(0, 1) | st.text("01", max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("format"), inner),
)


@pytest.fixture(scope="module")
def honest():
    return records_of(solve("threshold:n=3"), count=2)


@given(st.integers(0, 1), st.data(), junk)
def test_junk_in_any_field_is_never_accepted(honest, tmp_path_factory, line, data, value):
    records = copy.deepcopy(honest)
    field = data.draw(st.sampled_from(sorted(records[line])))
    changed = json.dumps(records[line][field]) != json.dumps(value)
    records[line][field] = value
    try:
        assert verdict_on(records, tmp_path_factory.getbasetemp()).verified != changed
    except InputError:
        assert field == "certificate"


@pytest.mark.parametrize("name", ["s.jsonl", "s.csv", "s.jsonl.gz"])
def test_a_file_cut_short_is_not_verified(cli, name):
    write_streams(solve("threshold:n=3"), name)
    Path(name).write_bytes(Path(name).read_bytes()[:-12])
    assert cli("verify", name).code in (1, 2)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_as_a_spreadsheet_saves_it(tmp_path, delimiter):
    header, *rows = csv.reader(stream_lines(solve(TABLE), "csv"))
    table = [
        ["Streams for my witness test"],
        [],
        [name.upper() for name in header],
        *rows,
        [""] * 7,
    ]
    with open(tmp_path / "s.txt", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(row[::-1] for row in table)
    assert verify(tmp_path / "s.txt").streams.streams == len(rows)


def test_a_header_alone_is_not_verified(cli):
    Path("s.csv").write_text(next(stream_lines(solve("gf:n=2"), "csv")))
    assert "holds no streams" in cli("verify", "s.csv").err
