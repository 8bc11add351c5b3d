"""`network:` files, against completions that are listed here from the manual's definitions."""

import functools
import importlib.util
import itertools
import json
import subprocess
import sys

import pytest

import shatterproof
from enumeration import plain_evolution, rows_of
from shatterproof import InputError, get_class

aeon = pytest.importorskip("biodivine_aeon")

BNET = "targets, factors\na, b & !c\nb, a | b & !b\nc, (a & !b) | (b & !a)\n"
SHARED = "a ->? b\nb ->? a\na -?? c\nb -?? c\n$a: f(b)\n$b: f(a)\n$c: g(a) & b\n"
STATES = [x[::-1] for x in itertools.product((0, 1), repeat=3)]


def rules(signs):
    """The functions of (a, b, c) in which just these nodes matter, each with its sign or any."""
    found = []
    for images in itertools.product((0, 1), repeat=8):
        f = dict(zip(STATES, images, strict=True))
        slopes = [
            {f[(*x[:j], 1, *x[j + 1 :])] - f[(*x[:j], 0, *x[j + 1 :])] for x in STATES} - {0}
            for j in range(3)
        ]
        wanted = zip(slopes, signs, strict=True)
        if all(s if w == "?" else s == {"+": {1}, "-": {-1}, "0": set()}[w] for s, w in wanted):
            found.append(f)
    return found


def given(rule):
    return [{x: int(rule(*x)) for x in STATES}]


def combined(*nodes):
    return [{x: tuple(f[x] for f in fs) for x in STATES} for fs in itertools.product(*nodes)]


def shared():
    unary = list(itertools.product((0, 1), repeat=2))
    return [
        {(a, b, c): (f[b], f[a], g[a] & b) for a, b, c in STATES}
        for f, g in itertools.product(unary, repeat=2)
        if f[0] <= f[1]
    ]


A, B = given(lambda a, b, c: b and not c), given(lambda a, b, c: a)
C = given(lambda a, b, c: a != b)
CASES = [
    ("n.bnet", BNET, "", combined(A, B, C)),
    ("n.bnet", BNET, ",unknown=a", combined(rules("0+-"), B, C)),
    ("n.bnet", BNET, ",unknown=c + b", combined(A, B, rules("??0"))),
    ("n.txt", BNET, ",unknown=all,format=bnet", combined(rules("0+-"), B, rules("??0"))),
    ("n.aeon", "a -> c\nb -| c\nc -> c\n", "", combined(*[rules("000")] * 2, rules("+-+"))),
    ("n.aeon", "b -> a\nc -> a\na -> b\n$a: b & !c\n", "", combined(A, B, rules("000"))),
    ("n.aeon", SHARED, "", shared()),
]


def write(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return f"network:{tmp_path / name}"


@pytest.mark.parametrize("as_circuit", [False, True])
@pytest.mark.parametrize(("name", "text", "keys", "maps"), CASES)
def test_the_class_is_every_completion(tmp_path, monkeypatch, name, text, keys, maps, as_circuit):
    if as_circuit:
        monkeypatch.setattr("shatterproof.inputs.completions.MAX_TABLE_CELLS", 0)
    cls = get_class(write(tmp_path, name, text) + keys)
    assert list(cls.nodes) == ["a", "b", "c"]
    assert rows_of(cls) == {tuple(f.values()) for f in maps}
    result = shatterproof.solve(cls)
    assert (result.value, result.certified) == (plain_evolution(maps), ["lower", "upper"])


def test_sbml_and_untidy_files_give_the_same_class(tmp_path):
    read = functools.partial(write, tmp_path)
    plain = get_class(read("n.bnet", BNET) + ",unknown=all").description
    untidy = "\ufeff# a title\r\n" + BNET.replace(", ", ",\t").replace("\n", " # why\r\n,\r\n")
    sbml = aeon.BooleanNetwork.from_bnet(BNET).to_sbml()
    for name in read("u.bnet", untidy), read("n.sbml", sbml):
        assert get_class(name + ",unknown=all").description == plain


def test_a_certificate_is_checked_without_aeon(tmp_path):
    shatterproof.solve(write(tmp_path, "n.aeon", SHARED), output=(path := tmp_path / "c.json"))
    code = "import sys, shatterproof; sys.modules['biodivine_aeon'] = None\n"
    code += f"assert shatterproof.verify({json.dumps(str(path))})"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "text", "keys", "message"),
    [
        ("n.txt", BNET, "", "must end in .aeon"),
        ("n.bnet", BNET, ",unknown=A", "names 'A', but the nodes are"),
        ("n.bnet", BNET, ",ties=keep", "no key 'ties'"),
        ("n.bnet", "", "", "from 1 to 4096 nodes"),
        ("n.bnet", "a, b &\n", "", "not a valid bnet"),
        ("n.bnet", "a, b\na, !b\n", "", "not a valid bnet"),
        ("n.sbml", "<sbml>", "", "not a valid sbml"),
        ("n.aeon", "a -> b\nb -| a\n$a: f(b)\n$b: f(a)\n", "", "not a valid aeon"),
        ("n.bnet", "a, b|c|d|e|f|g\n", ",unknown=a", "6 inputs"),
        pytest.param("n.bnet", "a, a" + "|a" * 50_000, "", "4000 operators", id="long"),
    ],
)
def test_refusals(tmp_path, name, text, keys, message):
    with pytest.raises(InputError, match=message):
        get_class(write(tmp_path, name, text) + keys)


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="network extra"):
        get_class("network:n.bnet")
