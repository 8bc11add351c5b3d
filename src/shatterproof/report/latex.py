"""Text for LaTeX. It needs no package, and nothing in it is obeyed as a command."""

import re
import unicodedata

ESCAPES = (
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # else \\ would take them as options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\`{}",
        "“": "``",
        "”": "''",
        "…": r"\dots{}",
        "\N{REPLACEMENT CHARACTER}": "?",
    }
)
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
SYMBOLS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", GREEK.split(), strict=True))
SYMBOLS |= {"≥": "geq", "≤": "leq", "≠": "neq", "→": "rightarrow", "·": "cdot", "±": "pm"}
SYMBOLS |= {"\N{DOUBLE-STRUCK CAPITAL Z}": "mathbf{Z}"}
ESCAPES |= {character: f"$\\{name}$" for character, name in SYMBOLS.items()}
ESCAPES["\N{MINUS SIGN}"] = "$-$"
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
PIECES = re.compile(r"([₀-₉]+)|([⁰¹²³⁴-⁹]+)|([-'])(?=\3)|.", re.DOTALL)


def latex_text(text: str) -> str:
    """`text` must be printable."""
    return PIECES.sub(_piece, text)


def _piece(match: re.Match[str]) -> str:
    piece, (low, high, ligature) = match[0], match.groups()
    if low or high:
        return f"${'_' if low else '^'}{{{unicodedata.normalize('NFKD', piece)}}}$"
    if piece in ESCAPES or piece.isascii():
        return ESCAPES.get(piece, piece) + "{}" * bool(ligature)
    letter, *marks = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX would stop at any other character. XeLaTeX and LuaLaTeX look for it in the font.
    return rf"\ifdefined\Umathcode {piece}\else(U+{ord(piece):04X})\fi{{}}"
