"""A wiring's file as numbered lines, its comments, and the headings that its columns may have."""

import functools
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import Place, fault, likeness, split
from shatterproof.inputs.wiring.weights import is_relation, is_weight
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Poll

COMMENT = re.compile(rf"(?i)\s*(?!{texts.ERROR_VALUE.pattern})(#|%|//|```|sep=.$)")
END_COMMENT = re.compile(r"\s#(?:\s.*|$)|([\s,;][+-]?[0-9.]+) +#.*")  # or `#note` after a weight
ROLES = {
    "source": re.compile(r"source|src|from|regulator|node1"),
    "target": re.compile(r"target|tgt|dst|dest|destination|to|node2"),
    "weight": re.compile(r"weights?|w|sign|strength|value|effect|interaction|relation|arrow"),
}
UNDIRECTED = re.compile(r"(?i)# *undirected graph|% *(sym|bip)\b")  # as in SNAP and KONECT
COMMENT_OR_NODE = "may be a comment or a node; put a space after the mark, or the name in quotes"

Rows = dict[Any, list[str]]  # by place


class Edge(NamedTuple):
    """`weight` is as written. A node may stand alone, with no target."""

    place: Place
    source: str
    target: str | None
    weight: str = "1"


class Sheet:
    """A file's lines and comments by number, and the keys that came with its path."""

    def __init__(self, path: str, text: str, keys: Mapping[str, str], poll: Poll) -> None:
        self.path, self.keys, self.poll = path, keys, poll
        self.named = {likeness(texts.tidy(keys[role])): role for role in ROLES if role in keys}
        self.unwanted = set(map(texts.tidy, keys["ignore"].split("+") if "ignore" in keys else ()))
        self.ignored: list[str] = []  # the columns and attributes that the user's keys set aside
        self.lines, self.comments, self.rows, self.separator = {}, {}, Rows(), " "
        for number, line in enumerate(text.split("\n"), 1):
            poll()
            if COMMENT.match(line):
                self.comments[number] = line.strip()
            elif re.search(r"[^\s,;\"]", line := END_COMMENT.sub(r"\1", line)):
                self.lines[number] = line

    def split(self, separator: str) -> Rows:
        self.separator = separator
        for number, line in self.lines.items():
            self.poll()
            if line.count('"') % 2 and re.search(rf'(^|{separator}) ?"', line):
                raise fault(self.path, number, "a quotation mark is not closed on this line")
            if separator == " " and (marked := re.search(r"\s(#\S+)", line)):
                cause = f"{brief(marked[1])} {COMMENT_OR_NODE}"
                raise fault(self.path, number, texts.flaw(marked[1]) or cause)
            self.rows[number] = split(line, separator)
        return self.rows

    def roles(self, headings: list[str]) -> list[str | None]:
        """What each column holds. A key's choice replaces the usual headings for its role."""
        usual = [role if role not in self.keys else None for role in map(role_of, headings)]
        return [self.named.get(likeness(h), role) for h, role in zip(headings, usual, strict=True)]

    def ignores(self, heading: str) -> bool:
        if ignored := heading in self.unwanted:
            self.ignored.append(heading)
        return ignored

    def check_ignored(self) -> None:
        for heading in sorted(self.unwanted.difference(self.ignored)):
            raise InputError(f"{self.path} has no column {brief(heading)} for ignore= to name")

    def is_header(self, row: list[str]) -> bool:
        roles = self.roles(row)
        ends = roles.count("source") == roles.count("target") == 1
        return ends and ("source" in self.keys or not any(map(is_weight, row)))

    def check_comments(self, nodes: Collection[str]) -> None:
        """`#a b 1` is an edge put aside if `a` is a node. If not, `#a` may be the node."""
        widths = set(map(len, self.rows.values()))
        for number, line in self.comments.items():
            self.poll()
            if UNDIRECTED.match(line):
                raise texts.unsupported(
                    self.path, number, f"an undirected graph, as {brief(line)} says,"
                )
            name, *rest = row = split(line, self.separator)
            bare = name.lstrip("#%/")
            shaped = len(row) in widths and (len(rest) == 1 or any(map(is_relation, rest)))
            shaped |= len(rest) > 1 and is_relation(rest[0])  # SIF's lines have any width
            glued = bare[:1].strip() and line[0] in "#%/" and not self.is_header(row)
            if rest and glued and (name in nodes or (shaped and bare not in nodes)):
                raise fault(self.path, number, f"{brief(name)} {COMMENT_OR_NODE}")


@functools.lru_cache(1 << 14)
def word_of(heading: str) -> str:
    """A heading's letters and digits, such as `id` for `Edge ID`."""
    return re.sub(r"[\W_]", "", heading.lower()).removeprefix("edge")


@functools.lru_cache(1 << 14)
def role_of(cell: str) -> str | None:
    """The column that a heading such as `Source node` or `edge_weight` names."""
    word = re.sub(r"(node|gene)?(name|id)?$", "", word_of(cell))
    return next((role for role, names in ROLES.items() if names.fullmatch(word)), None)
