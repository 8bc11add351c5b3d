"""Each column, attribute and element of a wiring is used, is harmless, or is refused by name."""

from pathlib import Path

import pytest

import shatterproof
from shatterproof import InputError, get_class

FAULTS = Path(__file__).parents[1] / "data" / "faults"
KEY = '<key id="w" for="{}" attr.name="weight"><default>-2</default></key>'
NODES = '<node id="a"/><node id="b"/>'
EDGE = '<edge source="a" target="b"/>'
BARS = (FAULTS / "bar-arrows.graphml").read_text()


def graphml(body, keys="", default="directed"):
    return f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>'


@pytest.fixture
def read(tmp_path):
    def call(text, ending="csv", keys=""):
        (tmp_path / f"w.{ending}").write_text(text)
        return get_class(f"wiring:{tmp_path}/w.{ending}{keys}")

    return call


def edges(cls):
    return [" ".join(edge) for edge in cls.description["edges"]]


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("nested.graphml", 2, ["a b 1", "b c 1", "b b 1", "c b 1"]),
        ("bar-arrows.graphml", 0, ["sun leaf -1", "frost leaf -1"]),
        ("tabs.adjlist", 1, ["tall grass red deer 1"]),
        ("relation-and-weight.csv", 1, ["sun leaf 0.5", "leaf sun -0.25"]),
    ],
)
def test_the_files_of_other_tools(name, value, expected):
    result = shatterproof.solve(f"wiring:{FAULTS / name}")
    assert (result.value, edges(result.problem.cls)) == (value, expected)


@pytest.mark.parametrize(
    ("headings", "first", "second"),
    [
        ("Type,Id,Label", "Directed,0,", "Directed,1,"),
        ("shared name,shared interaction,selected", "a (pd) b,pd,false", "b (pd) a,pd,false"),
        ("sign,directed", "1,true", "-1,TRUE"),
        ("interaction,PMID,notes", "activates,12,-", "inhibits,13,mutual"),
    ],
)
def test_a_column_that_adds_nothing(read, headings, first, second):
    cls = read(f",source,target,{headings},weight\n0,a,b,{first},2\n1,b,a,{second},-3\n")
    assert (edges(cls), cls.reading) == (["a b 2", "b a -3"], "2 nodes and 2 edges")


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        ("Type", "Undirected", "line 2: an edge whose 'Type' is 'Undirected' is unsupported"),
        ("directed", "False", "'directed' is 'False' is unsupported"),
        ("is_undirected", "1", "'is_undirected' is '1' is unsupported"),
        ("direction", "reverse", "'direction' is 'reverse' is unsupported"),
        ("direction", "-1", "both 'weight' and 'direction'"),
        ("label", "inhibits", "both 'weight' and 'label'"),
        ("sign", "-1", "both 'weight' and 'sign'"),
        ("delay", "3", "both 'weight' and 'delay'.* ignore=delay"),
    ],
)
def test_any_other_column_is_refused_until_it_is_set_aside(read, heading, cell, message):
    text = f"source,target,weight,{heading}\na,b,2,{cell}\n"
    with pytest.raises(InputError, match=message):
        read(text)
    cls = read(text, keys=f",ignore={heading}")
    assert edges(cls) == ["a b 2"]
    assert cls.reading.endswith(f"ignoring '{heading}'")


def test_naming_the_weights_sets_aside_all_but_the_directions(read):
    assert "ignoring 'delay'" in read("from,to,x,delay\na,b,2,3\n", keys=",weight=x").reading
    with pytest.raises(InputError, match="'Undirected' is unsupported"):
        read("from,to,x,Type\na,b,2,Undirected\n", keys=",weight=x")
    with pytest.raises(InputError, match="no column 'dely' for ignore="):
        read("from,to\na,b\n", keys=",ignore=dely")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (graphml(NODES + EDGE, KEY.format("all")), ["a b -2"]),
        (graphml(NODES + EDGE, KEY.format("edge")), ["a b -2"]),
        (graphml(NODES + EDGE.replace("/", ' directed="true"/'), "", "undirected"), ["a b 1"]),
        (
            graphml(
                NODES + '<edge id="e" source="a" target="b"/><edge id="e" source="b" target="a"/>'
            ),
            ["a b 1", "b a 1"],
        ),
        (BARS.replace("t_shape", "standard", 1), ["sun leaf 1", "frost leaf -1"]),
        (BARS.replace("frost", "sun"), ["sun (n0) leaf -1", "sun (n2) leaf -1"]),
        (
            (FAULTS / "nested.graphml")
            .read_text()
            .replace('id="m"', 'id="m" yfiles.foldertype="folder"'),
            ["a b 1", "b c 1", "b b 1", "c b 1"],
        ),
    ],
)
def test_graphml(read, text, expected):
    assert edges(read(text, "graphml")) == expected


@pytest.mark.parametrize(
    ("ending", "text", "message"),
    [
        ("graphml", (FAULTS / "two.graphml").read_text(), "a file of 2 graphs is unsupported"),
        ("graphml", graphml(NODES + EDGE + "<hyperedge/>"), "<hyperedge> .* unsupported"),
        ("graphml", graphml(NODES + EDGE + "<locator/>"), "<locator> .* unsupported"),
        ("graphml", graphml(NODES + EDGE.replace("/", ' weight="2"/')), "'weight' of <edge>"),
        ("graphml", graphml(NODES + EDGE.replace("/", ' directed="false"/')), "undirected edge"),
        ("graphml", graphml(NODES + EDGE, KEY.format("node")), "node 'a': .*'weight' is unsupp"),
        ("graphml", graphml(EDGE), "not valid graphml: 'a' is not a node"),
        ("graphml", graphml(NODES * 2 + EDGE), "not valid graphml: each node"),
        ("graphml", graphml('<node id="a"><graph/></node><node id="b"/>' + EDGE), "the group 'a'"),
        ("graphml", BARS.replace("t_shape", "diamond"), "'diamond' is unsupported"),
        ("graphml", BARS.replace('source="none"', 'source="standard"'), "arrows 'standard' and"),
        ("adjlist", "a b c\nd\ta\n", "line 1: the separators may be mixed"),
        ("adjlist", "a\tb c\nb\tc\n", "line 1: the separators may be mixed"),
        ("adjlist", "a 1\nb {'weight': 2}\n", "line 2: .* attributes is unsupported"),
        ("txt", "# Undirected graph: roads\n1 2\n2 3\n3 1\n", "line 1: an undirected graph"),
        ("csv", ",source,target\n-2,a,b\n", "'Unnamed: 0' may hold weights"),
        ("csv", "source,target,,weight\na,b,-,2\n", "both 'weight' and 'column 3'"),
    ],
)
def test_what_a_wiring_cannot_hold_is_named(read, ending, text, message):
    with pytest.raises(InputError, match=message):
        read(text, ending)


@pytest.mark.parametrize("separator", [" ", "\t", ",", ", ", ";"])
def test_an_adjacency_list_takes_any_one_separator(read, separator):
    text = "a b c\nb a\nc\n".replace(" ", separator)
    assert edges(read(text, "adjlist")) == ["a b 1", "a c 1", "b a 1"]
