"""Numbers inside a sentence."""


def counted(count: int, noun: str) -> str:
    number = f"{count:,}" if count < 10**15 else f"about 10^{len(str(count)) - 1}"
    return f"{number} {noun}" + ("" if count == 1 else "es" if noun == "class" else "s")


def raised(number: int | str) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
