"""A random class, written in every format, is read back as the same class."""

import csv
import io
import itertools
import json
import random

import networkx as nx
import numpy as np
import pytest

from enumeration import rows_of
from shatterproof import get_class

SEEDS = range(25)
WORDS = ["Cln3", "p53", "red deer", "été", "x_1", "NF-kB", "a,b", "c;d", "IL2/4", "wet", "7up"]


@pytest.fixture
def read(tmp_path):
    def call(family, ending, text, keys=""):
        (tmp_path / f"file.{ending}").write_text(text, "utf-8")
        return get_class(f"{family}:{tmp_path}/file.{ending}{keys}", labels=True)

    return call


def delimited(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def random_table(rng):
    numbered = rng.random() < 0.3
    states = list(range(rng.randint(2, 4))) if numbered else rng.sample(WORDS, rng.randint(2, 4))
    labels = rng.choice([states, [0, 1], ["yes", "no", "maybe"], [-1, 0.5, 2]])
    names = [f"f{k}" for k in range(rng.randint(1, 6))]
    return states, names, [rng.choices(labels, k=len(states)) for _ in names]


def described(states, names, rows):
    cells = [list(map(str, row)) for row in rows]
    return {"family": "table", "states": list(map(str, states)), "names": names, "rows": cells}


@pytest.mark.parametrize("seed", SEEDS)
def test_tables(read, seed):
    states, names, rows = random_table(random.Random(seed))
    expected = described(states, names, rows)
    lists = [["function", *states], *([name, *row] for name, row in zip(names, rows, strict=True))]
    by_state = {name: dict(zip(states, row, strict=True)) for name, *row in lists[1:]}
    indexed = [["" if k == 0 else k - 1, *row] for k, row in enumerate(lists)]
    for cells, separator in itertools.product((lists, indexed), ",;\t"):
        assert read("table", "csv", delimited(cells, separator)).description == expected
    for layout in (
        lists,
        by_state,
        {"states": states, "functions": dict(zip(names, rows, strict=True))},
        [{"function": name, **row} for name, row in by_state.items()],
    ):
        assert read("table", "json", json.dumps(layout)).description == expected
    assert get_class(lists).description == expected
    for array in rows, np.array(rows):
        assert get_class(array).description["rows"] == expected["rows"]


@pytest.mark.parametrize("seed", SEEDS)
def test_frames(seed):
    pandas = pytest.importorskip("pandas")
    states, names, rows = random_table(random.Random(seed))
    frame = pandas.DataFrame(rows, names, states)
    named = frame.rename_axis("function")
    for same in frame, frame.reset_index(), named.reset_index():
        for again in same, pandas.read_csv(io.StringIO(same.to_csv())):
            assert get_class(again).description == described(states, names, rows)


def edge_set(cls):
    return {(a, b): float(weight) for a, b, weight in cls.description["edges"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_wirings(read, seed):
    rng = random.Random(seed)
    nodes = rng.sample(WORDS, rng.randint(2, 5))
    pairs = rng.sample(list(itertools.product(nodes, repeat=2)), rng.randint(1, 4))
    weights = {pair: rng.choice([1, -1, 0.5, -2.25, 3]) for pair in pairs}
    edges = [[*pair, weight] for pair, weight in weights.items()]
    square = [["", *nodes], *([a, *(weights.get((a, b), 0) for b in nodes)] for a in nodes)]
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges)
    numbered = nx.convert_node_labels_to_integers(graph, label_attribute="name")
    files = [
        ("sif", delimited([[a, weight, b] for a, b, weight in edges], "\t"), ""),
        *(("graphml", "\n".join(nx.generate_graphml(g)), "") for g in (graph, numbered)),
    ]
    for separator in ",;\t ":
        files += [
            ("txt", delimited([["source", "target", "weight"], *edges], separator), ""),
            ("txt", delimited([["w", "to", "from"], *(e[::-1] for e in edges)], separator), ""),
        ]
    for separator in ",;\t":
        files += [
            ("txt", delimited(edges, separator), ",format=edges"),
            ("txt", delimited(square, separator), ""),
            ("txt", delimited(zip(*square, strict=True), separator), ",source=columns"),
        ]
    for file in files:
        assert edge_set(read("wiring", *file)) == weights, file
    adjacent = "\n".join(nx.generate_adjlist(graph, "\t"))
    assert edge_set(read("wiring", "adjlist", adjacent)) == dict.fromkeys(pairs, 1)
    plain = nx.relabel_nodes(graph, lambda name: name.replace(" ", "_"))
    listed = read("wiring", "txt", "\n".join(nx.generate_edgelist(plain)))
    assert edge_set(listed) == nx.get_edge_attributes(plain, "weight")


STATES = [x[::-1] for x in itertools.product((0, 1), repeat=3)]
MEANINGS = {
    "&": lambda p, q: p and q,
    "|": lambda p, q: p or q,
    "^": lambda p, q: p != q,
    "=>": lambda p, q: q or not p,
    "<=>": lambda p, q: p == q,
}


def random_formula(rng, leaves, depth):
    """Its text, and its value given each leaf's."""
    if not depth or rng.random() < 0.2:
        leaf = rng.choice(leaves)
        return leaf, lambda values: values[leaf]
    left, p = random_formula(rng, leaves, depth - 1)
    if (mark := rng.choice(["!", *MEANINGS])) == "!":
        return f"!{left}", lambda values: not p(values)
    right, q = random_formula(rng, leaves, depth - 1)
    return f"({left} {mark} {right})", lambda values: MEANINGS[mark](p(values), q(values))


def slopes(images, j):
    return {images[k | 1 << j] - images[k & ~(1 << j)] for k in range(8)} - {0}


def sbml_by_thresholds(rng, tables):
    """A term for each state, with any default level, any relations, and inputs as thresholds."""

    def is_at(node, value):
        relation, level = rng.choice(
            [
                ("eq", value),
                ("neq", 1 - value),
                *[[("lt", 1), ("leq", 0)], [("geq", 1), ("gt", 0)]][value],
            ]
        )
        return f"<apply><{relation}/><ci>{node}</ci><ci>{node}_at_{level}</ci></apply>"

    text = "".join(f'<qualitativeSpecies id="{node}" maxLevel="1"/>' for node in "abc")
    text = f"<listOfQualitativeSpecies>{text}</listOfQualitativeSpecies><listOfTransitions>"
    for node, table in zip("abc", tables, strict=True):
        text += "<transition><listOfInputs>"
        for source, level in itertools.product("abc", (0, 1)):
            text += f'<input id="{source}_at_{level}" thresholdLevel="{level}" '
            text += f'qualitativeSpecies="{source}"/>'
        text += (
            f'</listOfInputs><listOfOutputs><output qualitativeSpecies="{node}"/></listOfOutputs>'
        )
        text += f'<listOfFunctionTerms><defaultTerm resultLevel="{(default := rng.randrange(2))}"/>'
        for x, image in zip(STATES, table, strict=True):
            if image != default or rng.random() < 0.3:
                condition = f"<apply><and/>{''.join(map(is_at, 'abc', x))}</apply>"
                text += (
                    f'<functionTerm resultLevel="{image}"><math>{condition}</math></functionTerm>'
                )
        text += "</listOfFunctionTerms></transition>"
    return f"<sbml><model>{text}</listOfTransitions></model></sbml>"


@pytest.mark.parametrize("seed", SEEDS)
def test_given_networks(read, seed):
    aeon, rng = pytest.importorskip("biodivine_aeon"), random.Random(seed)
    texts, rules = zip(*(random_formula(rng, "abc", 3) for _ in "abc"), strict=True)
    tables = [[int(rule(dict(zip("abc", x, strict=True)))) for x in STATES] for rule in rules]
    bnet = "".join(f"{node}, {text}\n" for node, text in zip("abc", texts, strict=True))
    network = aeon.BooleanNetwork.from_bnet(bnet)
    every = [[k >> x & 1 for x in range(8)] for k in range(256)]

    def alike(f, g):
        return all(
            slopes(f, j) == slopes(g, j) or len(slopes(g, j)) == 2 <= 2 * len(slopes(f, j))
            for j in range(3)
        )

    forgotten = {tuple(zip(f, *tables[1:], strict=True)) for f in every if alike(f, tables[0])}
    for ending, text in (
        ("bnet", bnet),
        ("bnet", network.to_bnet()),
        ("aeon", network.to_aeon()),
        ("sbml", network.to_sbml()),
        ("sbml", sbml_by_thresholds(rng, tables)),
    ):
        assert rows_of(read("network", ending, text)) == {tuple(zip(*tables, strict=True))}
        assert rows_of(read("network", ending, text, ",unknown=a")) == forgotten


@pytest.mark.parametrize("seed", SEEDS)
def test_partial_networks(read, seed):
    """Two nodes have unknowns, which they may share, under the arrows of one completion."""
    aeon, rng = pytest.importorskip("biodivine_aeon"), random.Random(seed)
    formulas = [
        random_formula(rng, ["a", "b", "c", *unknowns], 2)
        for unknowns in (["p", "f(a, c)"], ["g(!b)", rng.choice(["p", "q"])])
    ]
    texts = [
        f"{text} ^ {unknown}" for (text, _), unknown in zip(formulas, ["p", "g(!b)"], strict=True)
    ]

    def tables(p, q, g0, g1, *f):
        known = [
            {
                "a": a,
                "b": b,
                "c": c,
                "p": p,
                "q": q,
                "f(a, c)": f[a + 2 * c],
                "g(!b)": g0 if b else g1,
            }
            for a, b, c in STATES
        ]
        pairs = zip(formulas, ["p", "g(!b)"], strict=True)
        return [[int(rule(x)) ^ x[unknown] for x in known] for (_, rule), unknown in pairs]

    completions = [tables(*bits) for bits in itertools.product((0, 1), repeat=8)]
    example, text = rng.choice(completions), f"$a: {texts[0]}\n$b: {texts[1]}\n$c: true\n"
    for i, j in itertools.product(range(2), range(3)):
        own = slopes(example[i], j)
        sign, signs = rng.choice(
            [s for s in ((">", {1}), ("|", {-1}), ("?", {1, -1})) if own <= s[1]]
        )
        matters = bool(own) and rng.random() < 0.7
        text += f"{'abc'[j]} -{sign}{'' if matters else '?'} {'ab'[i]}\n"
        met = ((c, slopes(c[i], j)) for c in completions)
        completions = [c for c, found in met if found <= signs and (found or not matters)]
    expected = {tuple(zip(*c, [1] * 8, strict=True)) for c in completions}
    assert rows_of(read("network", "aeon", text)) == expected
    assert (
        rows_of(read("network", "sbml", aeon.BooleanNetwork.from_aeon(text).to_sbml())) == expected
    )
