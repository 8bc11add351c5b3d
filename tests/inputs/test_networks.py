"""`network:` files, against completions that are listed here from the manual's definitions."""

import functools
import importlib.util
import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

import shatterproof
from enumeration import plain_evolution, rows_of
from shatterproof import InputError, TooLarge, get_class

aeon = pytest.importorskip("biodivine_aeon")

FAULTS = Path(__file__).parents[1] / "data" / "faults"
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
        monkeypatch.setattr("shatterproof.inputs.network.completions.MAX_TABLE_CELLS", 0)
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
        ("n.bnet", "a, b &\n", "", "line 1: the rule .* is cut short"),
        ("n.bnet", "a, b\na, !b\n", "", "line 2: 'a' has a rule already"),
        ("n.sbml", "<sbml>", "", "not valid sbml: line 1"),
        (
            "n.aeon",
            "a -> b\nb -| a\n$a: f(b)\n$b: f(a)\n",
            "",
            "line 4: .* no completion lets 'a' act",
        ),
        ("n.bnet", "a, b|c|d|e|f|g\n", ",unknown=a", "6 inputs"),
        ("n.bnet", "a, b\nb, A\n", "", "line 2: 'A' and 'a' differ only in letter case"),
        ("n.aeon", "a -> b\n$b: A\n", "", "line 2: 'A' and 'a' differ only in letter case"),
        ("n.bnet", "a, a\nTRUE, a\n", "", "line 2: 'TRUE' is a constant"),
        ("n.bnet", "a, a | 2\n", "", "line 1: 2 is neither a node"),
        ("n.bnet", "a, a[-2]\n", "", r"line 1: .*'\[-2\]' is unsupported"),
        ("n.bnet", "a, timegt(3)\n", "", "line 1: .*'timegt' is unsupported"),
        ("n.bnet", "a, f(a)\n", "", "line 1: 'f' is unsupported"),
        ("n.bnet", "a, sumgt(a, !a)\n", "", "last argument of sumgt"),
        ("n.bnet", "a, (a\n", "", "line 1: a bracket is not closed"),
        ("n.bnet", "a, a, 0.5\n", "", "line 1: ',' is out of place"),
        ("n.bnet", "a, a AND a\n", "", "line 1: an operator .* before 'AND a'"),
        ("n.bnet", "targets, factors, probabilities\na, a, 0.5\n", "", "'0.5' is unsupported"),
        ("n.bnet", "targets, factors, delay\na, a, 1\n", "", "'delay' is unsupported"),
        ("n.bnet", "z, a\n" + BNET, "", "line 1: this may be a rule"),
        ("n.bnet", "Node, Rule\na, a\n", "", "line 1: 'Node, Rule' may be a header or a rule"),
        ("n.bnet", BNET + BNET, "", "line 5: this is a second header"),
        ("n.aeon", "a -> b\na -| b\n", "", "line 2: an earlier line has another arrow"),
        ("n.aeon", "a -> b\nb => a\n", "", "line 2: 'b => a' is neither"),
        ("n.aeon", "a -> a\n$b: f(a)\n", "", "line 2: .* 'a' is read, but is not declared"),
        ("n.aeon", "a -> b\n$b: f(a) & f(a, a)\n", "", "'f' has 2 inputs here and 1"),
        ("n.aeon", "a -> b\n#! dynamic_property: p: x\n", "", "'dynamic_property' is unsupp"),
    ],
)
def test_refusals(tmp_path, name, text, keys, message):
    with pytest.raises(InputError, match=message):
        get_class(write(tmp_path, name, text) + keys)


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="network extra"):
        get_class("network:n.bnet")


@pytest.mark.parametrize(
    "name",
    [
        "named-level.sbml,unknown=all",
        "fixed-input.sbml",
        "fixed-input.sbml,unknown=all",
        "default-on.sbml",
        "upper-constants.bnet",
        "majority.bnet",
        "constant_parameter.aeon",
    ],
)
def test_a_file_with_one_completion(name):
    result = shatterproof.solve(f"network:{FAULTS / name}")
    assert (result.value, shatterproof.size(result.problem.cls)) == (0, 1)


def test_the_id_of_an_input_is_its_threshold():
    named, twin = (get_class(f"network:{FAULTS}/named-level{end}.sbml") for end in ("", "-twin"))
    assert named.description == twin.description


def test_a_default_level_of_one_and_a_constant_species(tmp_path):
    for name, rules in (
        ("default-on", "leaf, !sun\nsun, !sun"),
        ("fixed-input", "leaf, sun\nsun, sun"),
    ):
        same = get_class(write(tmp_path, "n.bnet", rules))
        assert get_class(f"network:{FAULTS / name}.sbml").description == same.description


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("three-levels.sbml", "species 'leaf': maxLevel=2 is unsupported"),
        ("no-line.bnet", "line 3: a name is missing"),
    ],
)
def test_a_refusal_names_the_place(name, message):
    with pytest.raises(InputError, match=message):
        get_class(f"network:{FAULTS / name}")


TERM = '<qual:functionTerm qual:resultLevel="0"><math><true/></math></qual:functionTerm>'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"assignmentLevel"', '"production"', "'production' is unsupported"),
        ('"none"', '"consumption"', "'consumption' is unsupported"),
        ('resultLevel="1"', 'resultLevel="2"', "resultLevel=2 is unsupported"),
        ("<geq/>", "<plus/>", "<plus> with 2 operands is unsupported"),
        ("</model>", "<listOfEvents><event/></listOfEvents></model>", "<listOfEvents> .* unsupp"),
        ('qual:id="to_sun"', 'qual:id="to_sun" delay="2"', "'to_sun': .*'delay' .* unsupported"),
        (
            'Species="sun" qual:transitionE',
            'Species="leaf" qual:transitionE',
            "a second transition",
        ),
        ('qual:thresholdLevel="1"', "", "not valid sbml: 'level_sun_leaf' is no species"),
        ('<qual:defaultTerm qual:resultLevel="0"/>', "", "not valid sbml: .* one <defaultTerm>"),
        ('constant="false"', 'constant="true"', "not valid sbml: the constant species 'leaf'"),
        ("</qual:listOfFunctionTerms>", TERM + "</qual:listOfFunctionTerms>", "different levels"),
    ],
)
def test_all_of_an_sbml_file_is_accounted_for(tmp_path, old, new, message):
    text = (FAULTS / "named-level.sbml").read_text()
    with pytest.raises(InputError, match=message):
        get_class(write(tmp_path, "n.sbml", text.replace(old, new)))


def test_a_transition_may_have_several_outputs(tmp_path):
    text = (
        (FAULTS / "fixed-input.sbml").read_text().replace('"true" qual:init', '"false" qual:init')
    )
    output = '<qual:output qual:qualitativeSpecies="sun" qual:transitionEffect="assignmentLevel"/>'
    text = text.replace("</qual:listOfOutputs>", output + "</qual:listOfOutputs>")
    same = get_class(write(tmp_path, "n.bnet", "leaf, sun\nsun, sun"))
    assert get_class(write(tmp_path, "n.sbml", text)).description == same.description


@pytest.mark.parametrize(
    ("formula", "rule"),
    [
        ("maj(a, b, c)", lambda a, b, c: a + b + c > 1),
        ("maj(a, !b)", lambda a, b, c: a and not b),
        ("all(a, any(b, c)) | False", lambda a, b, c: a and (b or c)),
        *((f"sumgt(a, b, c, {k})", lambda *x, k=k: sum(x) > k) for k in range(4)),
        *((f"sumlt(a, b, c, {k})", lambda *x, k=k: sum(x) < k) for k in range(5)),
        ("a => b => c", lambda a, b, c: not a or not b or c),
        ("!a & b ^ c <=> a | c", lambda a, b, c: (not a and b != c) == bool(a or c)),
        pytest.param("(" * 5000 + "!a" + " | b)" * 5000, lambda a, b, c: b or not a, id="deep"),
    ],
)
def test_formulas(tmp_path, formula, rule):
    text = f"targets, factors, probabilities\na, {formula}, 1\nb, a, 1.0\nc, a ^ b, 1\n"
    [expected] = combined(given(rule), B, C)
    assert rows_of(get_class(write(tmp_path, "n.bnet", text))) == {tuple(expected.values())}


def test_independent_nodes_are_counted_apart():
    """There are 6894 monotone functions in which 5 inputs all matter, and 9 with 3."""
    cls = get_class(f"network:{FAULTS}/five-inputs.bnet,unknown=all")
    assert shatterproof.size(cls) == 6894**5 * 9**3


def test_a_rule_whose_diagram_grows_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("shatterproof.inputs.network.diagrams.MAX_DIAGRAM_NODES", 1000)
    first, pairs = (
        " | ".join(form.format(i) for i in range(30)) for form in ("a{}", "a{0} & b{0}")
    )
    with pytest.raises(TooLarge, match=r"line 1: .* passes 1000 nodes"):
        get_class(write(tmp_path, "n.bnet", f"z, ({first}) & ({pairs})"))
