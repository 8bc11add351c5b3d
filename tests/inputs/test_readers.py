import json
from pathlib import Path

import pytest

import shatterproof
from shatterproof import InputError, TooLarge
from shatterproof.inputs import table, wiring

EXAMPLES = Path(__file__).parents[2] / "examples"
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
        ",function,on,off\n,keep,on,off\n,flip,off,on\n",
        "on,off,function,notes\non,off,keep,checked\noff,on,flip\n",
        json.dumps(TABLE),
        json.dumps(BY_STATE),
        json.dumps({"States": ["on", "off"], "functions": BY_STATE}),
        json.dumps([{"function": name, **row} for name, row in BY_STATE.items()]),
        json.dumps([line.split(",") for line in CSV.split()]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text):
    assert table.read(saved(text)) == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "\nhalf,on\n", "line 5: 'half' has 1 images, but the header has 2"),
        (CSV + "long,on,on,on\n", "line 4: 'long' has 3 images"),
        (CSV + "f,on,dim\n", "line 4: the image of 'f' at 'off' is 'dim', a state that the header"),
        (CSV + "f,On,on\n", "line 4: .* it has 'on', and letter case"),
        (CSV + "f,,on\n", "line 4: the image of 'f' at 'on' is missing"),
        (CSV + "flip,on,on\n", "line 4: the function 'flip' is listed twice"),
        (CSV + "#1,on,on\n", "line 4: '#1' may be a comment or a function"),
        (CSV + '"f,on,on\ng,off,off\n"h,on,on\n', "line 4: a quotation mark is not closed"),
        (CSV + CSV, "line 4: this is a second header"),
        (CSV + "f\x1b[2J,on,on\n", "line 4: .* invisible"),
        ("early,on,on\n" + CSV, "line 1: a full row is above the header"),
        ("function,a,a\nf,a,a\n", "line 1: the state 'a' is listed twice"),
        ("function,a,,b\nf,a,a,b\n", "line 2: 'a' is in a column that has no state"),
        ("function,a\n", "line 1: no function follows"),
        ("f,a,b\ng,b,a\n", "has no header"),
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
    assert table.read(saved("function,a,A\nf,A,a\n"))["rows"] == [["A", "a"]]


@pytest.mark.parametrize(("one", "other"), [("yes", "Yes"), ("1", "1.0"), ("0.5", "0,5")])
def test_labels_that_look_alike_need_a_decision(saved, one, other):
    text = f"function;x\nf;{one}\ng;{other}\n"
    with pytest.raises(InputError, match=r"line 3: .* differ only"):
        table.read(saved(text), labels=True)
    assert table.read(saved("# exact names\n" + text), labels=True)["rows"] == [[one], [other]]


@pytest.mark.parametrize(
    "text",
    [
        *as_saved(LIST, " "),
        *as_saved("Source Target Weight\n" + LIST, " "),
        "Yeast cell cycle\n" + LIST,
        "Yeast network\n" + LIST,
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
    assert wiring.read(saved(text)) == {"family": "wiring", "nodes": nodes, "edges": EDGES}


@pytest.mark.parametrize(
    ("name", "text", "edges"),
    [
        ("a.txt", "a b\nb c\n", [["a", "b", "1"], ["b", "c", "1"]]),
        ("a.txt", "1 2\n3 4\n", [["1", "2", "1"], ["3", "4", "1"]]),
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
    assert wiring.read(saved(text, name))["edges"] == edges


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", LIST + "Cln3 SBF -1\n", "line 4: .* has weight -1 here and 1 on line 1"),
        ("a.txt", LIST + "SBF Cln3\n", "line 4: 'SBF Cln3' is not an edge"),
        ("a.txt", "SBF Cln3\n" + LIST, "line 1: 'SBF Cln3' is not an edge"),
        ("a.txt", "SBF Cln3 heavy\n" + LIST, "line 1: .* is not an edge"),
        ("a.txt", LIST + "sbf Cln3 1\n", "line 4: 'sbf' and 'SBF' differ only in letter case"),
        ("a.txt", "Yeast network 2004\n" + LIST, "line 1: this may be a title or an edge"),
        ("a.txt", "Yeast network\na b\n", "line 1: this may be a title or an edge"),
        ("a.txt", "u v\n1 2\n", "line 1: this may be a title or an edge"),
        ("a.txt", "# target source\na b\n", "line 1: the comment puts the target first"),
        ("a.txt", "a activates b\n", "line 1: this looks like SIF"),
        ("a.txt", "a b 1e99\n", "line 1: .* over 30 digits"),
        ("a.csv", "a;b;1,500\n", "line 1: .* may be 1500 or 1.500"),
        ("a.csv", "a;b;0,5\nb;a;1.500\n", "line 1: .* different decimal marks"),
        ("a.csv", "a,b,1\nb,a,0,5\n", "line 2: .* is not an edge"),
        ("a.csv", "a,b 2\nb,a 3\n", "line 1: the fields have different separators"),
        ("a.csv", "source,target,weight\na,b,0,5\n", "line 2: 4 fields, but the header has 3"),
        ("a.csv", "source,target,weight\na,b,NaN\n", "line 2: 'NaN' is not a decimal weight"),
        ("a.csv", "source,target,score\na,b,-1\n", "line 1: the column 'score' may hold"),
        ("a.csv", "source,target,sign,weight\na,b,-,2\n", "line 1: both 'sign' and 'weight'"),
        ("a.csv", "b,a\nsource,target\na,b\n", "line 1: this may be an edge"),
        ("a.csv", "source,target\n", "has no edges"),
        ("a.sif", "a b -1\n", "line 1: 'b' is not a decimal weight"),
        ("a.sif", "a pp b 0.5\n", "line 1: '0.5' may be a target or a weight"),
        ("a.sif", "a inhibits b\nb pp a\n", "line 2: 'pp' is not a decimal weight"),
        ("a.sif", "a b\n", "line 1: a line of SIF is"),
    ],
)
def test_a_bad_edge_list_gets_its_file_line_and_cause(saved, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        wiring.read(saved(text, name))


def test_files_past_the_limits_are_refused(saved, monkeypatch):
    with pytest.raises(TooLarge, match="4098 nodes"):
        wiring.read(saved("".join(f"a{i} b{i} 1\n" for i in range(2049))))
    with pytest.raises(TooLarge, match="4 MiB"):
        wiring.read(saved(LIST * 200_000))
    monkeypatch.setattr(table, "MAX_CELLS", 3)
    with pytest.raises(TooLarge, match="3 cells"):
        table.read(saved(CSV))


def test_the_examples_in_csv_and_json_are_one_class():
    csv, other = (table.read(str(EXAMPLES / f"traffic-light.{kind}")) for kind in ("csv", "json"))
    assert csv == other


def test_labels_are_for_the_measures_that_need_no_states():
    name = f"table:{EXAMPLES / 'thresholds.csv'}"
    assert shatterproof.solve(name, measure="littlestone").value == 3
    with pytest.raises(InputError, match=r"line 2: .* only littlestone and ds"):
        shatterproof.solve(name)


@pytest.mark.parametrize("options", [[], ["--json"], ["--format", "csv"], ["--horizon", "1..2"]])
def test_node_names_are_in_every_output(cli, options):
    finished = cli("solve", f"wiring:{EXAMPLES / 'relay.txt'}", *options)
    assert finished.code == 0
    assert all(node in finished.out for node in ("signal", "kinase", "factor", "brake"))
