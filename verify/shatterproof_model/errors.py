"""Errors whose message is meant for the user."""


class InputError(ValueError):
    """Bad usage or unreadable input. The message names the cause."""


class TooLarge(InputError):
    """The input is past a stated limit of size."""


def brief(value: object) -> str:
    """Quote a value from the user, cut so that the message stays one line."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


def printable(text: str) -> str:
    """Escape whatever could move a terminal's cursor, or turn a line around."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)
