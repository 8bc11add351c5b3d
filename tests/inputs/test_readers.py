import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import shatterproof
from shatterproof import InputError, TooLarge
from shatterproof.inputs import table, wiring
from shatterproof.inputs.names import get_class

EXAMPLES = Path(__file__).parents[2] / "examples"
MISREAD = Path(__file__).parents[1] / "data" / "misread"
CSV = "function,on,off\nkeep,on,off\nflip,off,on\n"
TABLE = {
    "family": "table",
    "states": ["on", "off"],
    "names": ["keep", "flip"],
    "rows": [["on", "off"], ["off", "on"]],
}
LIST = "Cln3 SBF 1\nSBF Sic1 -0.5\nSic1 Cln3 2\n"
EDGES = [["Cln3", "SBF", "1"], ["SBF", "Sic1", "-0.5"], ["Sic1", "Cln3", "2"]]
BY_STATE = {"keep": {"on": "on", "off": "off"}, "flip": {"off": "on", "on": "off"}}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(tmp_path / name)

    return save


def as_saved(text, separator):
    """Forms of a file that must read the same."""
    for new in (",", ";", "\t", " , ", "; "):
        body = text.replace(separator, new)
        yield body
        yield "\ufeff" + body.replace("\n", "\r\n")
        yield body.replace("\n", "\r").rstrip()
        yield f"My results, second try\n\n{body}\n{new}{new}\n"
        yield f'# a "note\n{body}'.replace("\n", f"{new}\n \n")


@pytest.mark.parametrize(
    "text",
    [
        *as_saved(CSV, ","),
        "sep=;\n" + CSV.replace(",", ";"),
        '"Function","on","off"\n"keep","on","off"\n"flip","off","on"',
        CSV.replace("function,on,off", "FUNCTION,ON,OFF"),
        CSV.replace("function", ""),
        CSV.replace("function", "Concept"),
        ",function,on,off\n,keep,on,off\n,flip,off,on\n",
        "on,off,function,notes\non,off,keep,checked\noff,on,flip\n",
        json.dumps(BY_STATE),
        json.dumps({"States": ["on", "off"], "functions": BY_STATE}),
        json.dumps([{"function": name, **row} for name, row in BY_STATE.items()]),
        json.dumps([line.split(",") for line in CSV.split()]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text):
    assert table.read(saved(text))[0] == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "\nhalf,on\n", "line 5: a cell is empty or missing: 'half on' fills 2 of 3"),
        (CSV + "long,on,on,on\n", "line 4: there is an extra column: 'on' is in column 4"),
        (CSV + "f;on;on\n", "line 4: the separators are mixed; the other lines have commas"),
        (CSV + "f,on,#REF!\n", "line 4: the image of 'f' at 'off' is #REF!, a spreadsheet's error"),
        (CSV + "#N/A,on,on\n", "line 4: a function's name is #N/A, a spreadsheet's error"),
        (CSV + "f,on,dim\n", "line 4: the image of 'f' at 'off' is 'dim', a state that the header"),
        (CSV + "f,On,on\n", "line 4: .* it has 'on', and letter case"),
        (CSV + "f,,on\n", "line 4: the image of 'f' at 'on' is missing"),
        (CSV + "flip,on,on\n", "line 4: a function's name is 'flip', which is listed twice"),
        (CSV + "#1,on,on\n", "line 4: '#1' may be a comment or a function"),
        (CSV + '"f,on,on\ng,off,off\n"h,on,on\n', "line 4: a quotation mark is not closed"),
        (CSV + CSV, "line 4: this is a second header"),
        (CSV + "f\x1b[2J,on,on\n", "line 4: .* invisible"),
        ("early,on,on\n" + CSV, "line 1: a full row is above the header"),
        ("function,a,a\nf,a,a\n", "line 1: a state is 'a', which is listed twice"),
        ("function,a,,b\nf,a,a,b\n", "line 2: 'a' is in a column that has no state"),
        ("function,a\n", "line 1: no function follows"),
        ("f,a,b\ng,b,a\n", "has no header"),
        ("point,f,g\nx,0,1\ny,1,1\n", "has no header.* one function to a row"),
        ("", "has no header"),
        (CSV.encode("utf-16"), "is not UTF-8"),
        ('{"f": {"a": "a"}, "g": {"a": "a", "b": "a"}}', "function 2: 'b' is not one of"),
        ('{"f": {"a": null}}', "function 1: None is not a name"),
        ('{"f": {"a": "a"}', "not valid JSON"),
    ],
)
def test_a_bad_table_gets_its_file_line_and_cause(saved, text, message):
    with pytest.raises(InputError, match=f"file.txt.*{message}"):
        table.read(saved(text))


def test_states_that_the_header_tells_apart_by_case_stay_apart(saved):
    assert table.read(saved("function,a,A\nf,A,a\n"))[0]["rows"] == [["A", "a"]]


@pytest.mark.parametrize(("one", "other"), [("yes", "Yes"), ("1", "1.0"), ("0.5", "0,5")])
def test_labels_that_look_alike_need_a_decision(saved, one, other):
    text = f"function;x\nf;{one}\ng;{other}\n"
    with pytest.raises(InputError, match=r"line 3: .* differ only"):
        table.read(saved(text), labels=True)
    assert table.read(saved("# exact names\n" + text), labels=True)[0]["rows"] == [[one], [other]]


@pytest.mark.parametrize(
    "text",
    [
        *(text for text in as_saved(LIST, " ") if not text.startswith("My results")),
        *as_saved("Source Target Weight\n" + LIST, " "),
        "#Cln3 Sic1 5\n#made in 2004 by hand\n" + LIST.replace("1\n", "1 #checked\n"),
        "Cln3 SBF {'weight': 1}\nSBF Sic1 {'weight': np.float64(-0.5), 'note': 'a, b'}\n"
        "Sic1 Cln3 {'weight': 2.0}\n",
        "\tCLN3\tSBF\tSIC1\nCln3\t0E+00\t1\t0\nSBF\t0\t0\t-0.5\nSic1\t2\t0\t0\n",
        ",Cln3,SBF,Sic1\nCln3,0.0,1,0\nSBF,0,0,-0.5\nSic1,2,0,0\n",
        "# source target weight\n" + LIST + "Cln3 SBF 1.0\n",
        "Cln3   SBF\t+1  # checked\nSBF\t\tSic1\t-.50\n  Sic1 Cln3 2e0\n",
        "Cln3\tSBF\t1\nSBF\t\tSic1\t\N{MINUS SIGN}0,5\nSic1\tCln3\t2\n",
        "Cln3 SBF activates\nSBF Sic1 -0,5\nSic1 Cln3 2\n",
        "Cln3;SBF;1\nSBF;Sic1;-0,5\nSic1;Cln3;2\n",
        'Cln3,SBF,1\nSBF,Sic1,"-0,5"\nSic1,Cln3,2\n',
        "id,weight,to,from,note\n1,1,SBF,Cln3,a b\n2,-0.5,Sic1,SBF\n3,2,Cln3,Sic1,\n",
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_saved(saved, text):
    nodes = ["Cln3", "SBF", "Sic1"]
    assert wiring.read(saved(text))[0] == {"family": "wiring", "nodes": nodes, "edges": EDGES}


@pytest.mark.parametrize(
    ("name", "text", "edges"),
    [
        ("a.txt", "a b\nb c\n", [["a", "b", "1"], ["b", "c", "1"]]),
        ("a.txt", "1 2\n3 4\n4 4\n", [["1", "2", "1"], ["3", "4", "1"], ["4", "4", "1"]]),
        ("a.txt", '"#1" b 1\nb "#1" -1\n', [["#1", "b", "1"], ["b", "#1", "-1"]]),
        ("a.csv", "source,target\np,1\n", [["p", "1", "1"]]),
        ("a.csv", ",a,b,Remarks\na,0,2,new\nb,0,0\n", [["a", "b", "2"]]),
        ("a.txt", "a b {}\n", [["a", "b", "1"]]),
        ("a.adjlist", '#save.py now\n# GMT\na "b c" d#1\n', [["a", "b c", "1"], ["a", "d#1", "1"]]),
        ("a.txt", "a b 0,5\n", [["a", "b", "0.5"]]),
        ("a.txt", "Cln1,2 b 1\nb c -\n", [["Cln1,2", "b", "1"], ["b", "c", "-1"]]),
        ("a.csv", "gene 1,gene 2\n", [["gene 1", "gene 2", "1"]]),
        ("a.txt", f"a b 0.{'0' * 28}1\n", [["a", "b", f"0.{'0' * 28}1"]]),
        ("a.txt", "# exact names\nwg WG 1\n", [["wg", "WG", "1"]]),
        ("a.sif", "1 -2 3\n", [["1", "3", "-2"]]),
        ("a.sif", "a pp b c\nd\n", [["a", "b", "1"], ["a", "c", "1"]]),
        ("a.SIF", "gene a\tInhibits\tgene b\n", [["gene a", "gene b", "-1"]]),
    ],
)
def test_edges(saved, name, text, edges):
    assert wiring.read(saved(text, name))[0]["edges"] == edges


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", LIST + "Cln3 SBF -1\n", "line 4: .* has weight -1 here and 1 on line 1"),
        ("a.txt", LIST + "SBF Cln3\n", "line 4: a cell is empty or missing"),
        ("a.txt", "SBF Cln3\n" + LIST, "line 1: a cell is empty or missing"),
        ("a.txt", LIST + "SBF Cln3 1 sure\n", "line 4: there is an extra column: 'sure'"),
        ("a.txt", LIST + "SBF,Cln3,1\n", "line 4: the separators are mixed"),
        ("a.txt", LIST + "SBF, Cln3 1\n", "line 4: the separators are mixed"),
        ("a.txt", LIST + "#1 SBF 1\n", "line 4: '#1' may be a comment or a node"),
        ("a.txt", LIST + "SBF #1 1\n", "line 4: '#1' may be a comment or a node"),
        ("a.csv", "a,#a\n#a,a\n", "line 2: '#a' may be a comment or a node"),
        ("a.sif", "a 1 b\n#1 1 a b\n", "line 2: '#1' may be a comment or a node"),
        ("a.txt", "Gene TF Mode\n" + LIST, "line 1: 'Gene TF Mode' may be a header or a title"),
        ("a.csv", "Gene,TF\na,b\nb,a\n", "line 1: 'Gene TF' may be a header or a title"),
        ("a.csv", "0,1,2\na,b,2\nb,a,2\nb,b,1\n", "line 1: '0 1 2' may be a header"),
        ("a.csv", "a,b,1\n#REF!,a,1\nb,a,1\n", "line 2: a node's name is #REF!, a spreadsheet's"),
        ("a.csv", "a,b,1\nb,a,#N/A\n", "line 2: the weight is #N/A, a spreadsheet's error"),
        ("a.csv", "a,b,1\n,a,1\n", "line 2: a node's name is empty"),
        ("a.csv", 'a,b,1\nb,"a,1\n', "line 2: a quotation mark is not closed"),
        ("a.csv", "source,target,weight\na,b,\n", "line 2: the weight is empty"),
        ("a.csv", "source,target,weight,kind\na,b,2,inhibits\n", "both 'weight' and 'kind'"),
        ("a.csv", "source,target,effect\na,b,1\nb,a,2\n", "'effect' may hold weights; add a col"),
        ("a.csv", "source,target,kind\na,b,x\n", "'kind' may hold .* ignore=kind"),
        ("a.csv", "to/from,a,b\na,0,1\nb,1,1\n", "may be a matrix .* source=columns"),
        ("a.csv", ",a,b,c\na,0,1,0\nb,1,0,0\n", "'c' must head one row and one column"),
        ("a.txt", "SBF Cln3 heavy\n" + LIST, "line 1: the weight is 'heavy'"),
        ("a.txt", LIST + "SBF Cln3. 1\n", "line 4: 'Cln3.' and 'Cln3' differ only"),
        ("a.csv", ",a,b\na,0,1\nb,1\n", "line 3: a cell is empty or missing"),
        ("a.txt", "p, q & !r\nq, p\n", "may be a Boolean rule, which network: reads"),
        ("a.txt", "targets, factors\np, q\n", r"\.bnet format.* network:"),
        ("a.aeon", "a -> b\n", "AEON format.* network:"),
        ("a.xml", "<?xml?>\n<sbml>\n", "SBML format.* network:"),
        ("a.dot", "a -> b\n", r"\.dot is unsupported"),
        ("a.graphml", "a b\n", "not valid graphml"),
        ("a.txt", "a b {'weight': __import__('os').getpid()}\n", "line 1: this is not an edge"),
        ("a.txt", LIST + "sbf Cln3 1\n", "line 4: 'sbf' and 'SBF' differ only in letter case"),
        ("a.txt", "Yeast network 2004\n" + LIST, "line 1: .* may be a header or a title"),
        ("a.txt", "Yeast network\na b\n", "line 1: .* may be a header or a title"),
        ("a.txt", "u v\n1 2\n", "line 1: .* may be a header or a title"),
        ("a.txt", "# target source\na b\n", "line 2: the comment above puts the target first"),
        ("a.txt", "a activates b\n", "line 1: this looks like SIF"),
        ("a.txt", "a b 1e99\n", "line 1: .* over 30 digits"),
        ("a.csv", "a;b;1,500\n", "line 1: .* may be 1500 or 1.500"),
        ("a.csv", "a;b;0,5\nb;a;1.500\n", "line 1: .* different decimal marks"),
        ("a.csv", "a,b,1\nb,a,0,5\n", "line 2: there is an extra column"),
        ("a.csv", "a,b 2\nb,a 3\n", "line 1: the separators may be mixed"),
        ("a.csv", "source,target,weight\na,b,0,5\n", "line 2: there is an extra column: '5'"),
        ("a.csv", "source,target,weight\na,b,NaN\n", "line 2: the weight is 'NaN', not a decimal"),
        ("a.csv", "source,target,score\na,b,-1\n", "'score' may hold weights; add weight=score"),
        ("a.csv", "source,target,sign,weight\na,b,-,2\n", "both 'weight' and 'sign'"),
        ("a.csv", "b,a\nsource,target\na,b\n", "line 1: this may be an edge"),
        ("a.csv", "source,target\n", "has no edges"),
        ("a.sif", "a b -1\n", "line 1: the weight is 'b', not"),
        ("a.sif", "a pp b 0.5\n", "line 1: '0.5' may be a target or a weight"),
        ("a.sif", "a inhibits b\nb pp a\n", "line 2: the weight is 'pp', not"),
        ("a.sif", "a b\n", "line 1: a line of SIF is"),
    ],
)
def test_a_bad_edge_list_gets_its_file_line_and_cause(saved, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        wiring.read(saved(text, name))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("wiring:rules.bnet", r"BoolNet's \.bnet format.*use network:"),
        ("wiring:type-codes.topo", "add a column 'weight' in its place, with negative [a-z ]*$"),
        ("wiring:and-gate.sif", "'and1' is CellNOpt's AND gate"),
        ("wiring:matrix.txt", "may be a matrix or 3 edges"),
        ("wiring:thresholds.txt", "one column is all names and the other all numbers"),
        ("table:crosses.csv", "'c1' at 'y' is missing: the cell is empty"),
        ("concepts.csv", "looks like a file.* table:PATH"),
        ("../absent.txt", "looks like a file"),
        ("wiring:matrix.txt,shape=square", "wiring has no key 'shape'; its keys are format"),
        ("wiring:matrix.txt,format=dot", "format must be one of"),
        ("wiring:matrix.txt,format=edges,format=matrix", "given twice"),
        ("wiring:type-codes.topo,weight=Mode", r"no column 'Mode', only \['Type'\]"),
        ("wiring:type-codes.topo,source=TF", "no header has a source .* 'source=TF'"),
        ("wiring:integers.adjlist,weight=w", "has no headings"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(monkeypatch, name, message):
    monkeypatch.chdir(MISREAD)
    with pytest.raises(InputError, match=message):
        get_class(name, labels=True)


@pytest.mark.parametrize(
    ("name", "edges", "value"),
    [("integers.adjlist", 6, 3), ("networkx.txt", 2, 1), ("adjacency.csv", 2, 1)],
)
def test_the_files_of_other_tools(name, edges, value):
    assert len(wiring.read(str(MISREAD / name))[0]["edges"]) == edges
    assert shatterproof.solve(f"wiring:{MISREAD / name}").value == value


def test_a_table_of_concepts():
    assert shatterproof.solve(f"table:{MISREAD}/concepts.csv", measure="littlestone").value == 1


@pytest.mark.parametrize(
    ("text", "keys", "edges"),
    [
        ("Gene,TF,Mode,Year\nb,a,-1,2004\n", "source=TF,target=gene,weight=Mode", ["a b -1"]),
        ("source,target,sign,weight\na,b,-,2\n", "weight=sign", ["a b -1"]),
        ("source,target,paper\na,b,7\n", "source=target, target=source, weight=none", ["b a 1"]),
        (",a,b\na,0,2\nb,0,0\n", "source=columns", ["b a 2"]),
        ("0 2\n0 0\n", "format=matrix", ["0 1 2"]),
        ("0 2\n0 0\n", "format=edges", ["0 2 1", "0 0 1"]),
        ("a inhibits b\n", "format=sif", ["a b -1"]),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a,b.txt", "run,weight=2.txt"])
def test_keys_after_a_path(saved, name, text, keys, edges):
    cls = get_class(f"wiring:{saved(text, name)},{keys}")
    assert [" ".join(edge) for edge in cls.description["edges"]] == edges
    assert Path(cls.file).name == name


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.graphml", nx.write_graphml),
        ("a.edgelist", nx.write_edgelist),
        ("a.txt", nx.write_weighted_edgelist),
    ],
)
def test_a_graph_as_networkx_writes_it(tmp_path, name, write):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((a, b, float(weight)) for a, b, weight in EDGES)
    write(graph, tmp_path / name)
    assert wiring.read(str(tmp_path / name))[0]["edges"] == EDGES


def test_an_undirected_graph_is_refused(tmp_path):
    nx.write_graphml(nx.path_graph(3), tmp_path / "a.graphml")
    with pytest.raises(InputError, match="undirected"):
        wiring.read(str(tmp_path / "a.graphml"))


@pytest.mark.parametrize(
    "command", [["solve"], ["hunt"], ["check", "C > 0"], ["simulate", "--worst-case"]]
)
@pytest.mark.parametrize(("family", "text"), [("table", CSV), ("wiring", LIST)])
def test_the_timeout_covers_the_reading(cli, saved, monkeypatch, command, family, text):
    monkeypatch.setattr("shatterproof.runtime.foreign.GRACE_SECONDS", 0)
    finished = cli(*command, f"{family}:{saved(text)}", "--timeout", "0")
    assert finished.code == 3
    assert "being read" in finished.err


def test_the_timeout_covers_the_reading_for_an_audit(saved, monkeypatch):
    monkeypatch.setattr("shatterproof.runtime.foreign.GRACE_SECONDS", 0)
    with pytest.raises(TimeoutError, match="being read"):
        shatterproof.audit(shatterproof.Statement("x", "C > 0", [f"table:{saved(CSV)}"]), timeout=0)


def test_the_timeout_stops_a_users_own_code(tmp_path):
    (tmp_path / "endless.py").write_text("import time\ntime.sleep(60)\n")
    command = ["solve", f"python:{tmp_path}/endless.py:f", "--timeout", "0"]
    ended = subprocess.run([sys.executable, "-m", "shatterproof", *command], capture_output=True)
    assert ended.returncode == 3
    assert b"being read" in ended.stderr


@pytest.mark.usefixtures("counted_time")
def test_a_small_file_gets_bounds_at_any_timeout(saved):
    assert shatterproof.solve(f"table:{saved(CSV)}", timeout=0).upper == 1


@pytest.mark.parametrize("options", [[], ["--json"], ["--horizon", "1..2"]])
@pytest.mark.parametrize(
    ("name", "reading"),
    [
        ("table:intervals.csv", "a dynamical system with 8 states and 45 functions; the 0s"),
        ("wiring:adjacency.csv", "2 nodes and 2 edges, from a matrix whose rows are the sources"),
    ],
)
def test_a_result_says_what_was_read(cli, monkeypatch, name, reading, options):
    monkeypatch.chdir(MISREAD)
    assert reading in cli("solve", name, *options).out


def test_a_verdict_says_what_was_read(cli):
    assert (
        "read as a dynamical system" in cli("check", "M < 2", f"table:{MISREAD}/intervals.csv").out
    )


def test_zeros_and_ones_are_states_only_for_the_measures_that_need_states():
    name = f"table:{MISREAD}/intervals.csv"
    assert "a dynamical system" in str(shatterproof.solve(name, measure="randomized"))
    assert "dynamical" not in str(shatterproof.solve(name, measure="littlestone"))


def test_files_past_the_limits_are_refused(saved, monkeypatch):
    with pytest.raises(TooLarge, match="4098 nodes"):
        wiring.read(saved("".join(f"a{i} b{i} 1\n" for i in range(2049))))
    with pytest.raises(TooLarge, match="4 MiB"):
        wiring.read(saved(LIST * 200_000))
    monkeypatch.setattr(table.grid, "MAX_CELLS", 3)
    with pytest.raises(TooLarge, match="3 cells"):
        table.read(saved(CSV))


def test_the_examples_in_csv_and_json_are_one_class():
    csv, other = (
        table.read(str(EXAMPLES / f"traffic-light.{kind}"))[0] for kind in ("csv", "json")
    )
    assert csv == other


def test_labels_are_for_the_measures_that_need_no_states():
    name = f"table:{EXAMPLES / 'thresholds.csv'}"
    assert shatterproof.solve(name, measure="littlestone").value == 3
    with pytest.raises(InputError, match=r"line 2: .* only the measures of classifiers"):
        shatterproof.solve(name)


@pytest.mark.parametrize("options", [[], ["--json"], ["--format", "csv"], ["--horizon", "1..2"]])
def test_node_names_are_in_every_output(cli, options):
    finished = cli("solve", f"wiring:{EXAMPLES / 'relay.txt'}", *options)
    assert finished.code == 0
    assert all(node in finished.out for node in ("signal", "kinase", "factor", "brake"))
