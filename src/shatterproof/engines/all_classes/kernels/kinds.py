"""The quantities that have a compiled form, and how its values are written."""

KINDS = (
    "size",
    "K",
    "evolution",
    "randomized",
    "soft evolution",  # M with two answers to a fork, at all the starts; it guides the local search
    "littlestone",
    "randomized-littlestone",
    "self-directed",
    "ds",
    "natarajan",
    "soft ds",  # a little less, by how few sets of that size are shattered; also a guide
)
UNIT = 2**20 * 3**10 * 5**5 * 7**3  # a value is a whole number of 1/UNIT
UNKNOWN = -1  # unless it is not, or the search outgrew its memory
