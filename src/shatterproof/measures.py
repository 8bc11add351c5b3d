"""The measures that are counted, with no game: a class's functions, and one state's images."""

from shatterproof.inputs.names import ClassLike, get_class
from shatterproof_model.terms import Poll


def size(name: ClassLike, poll: Poll = lambda: None) -> int | None:
    """The number of distinct functions, or None if it is infinite."""
    return get_class(name, labels=True).count(poll)


def largest_projection(name: ClassLike, poll: Poll = lambda: None) -> int | None:
    """K, the most images that the class gives one state, or None if it is infinite."""
    cls = get_class(name, labels=True)
    if cls.linear:
        return cls.state_count if cls.linear.rank else 1
    # With every node on, each node that may have a positive input can be made to fire or not.
    if cls.weights and cls.weights.edges is not None:
        return 1 << sum(max(row.values(), default=0) > 0 for row in cls.weights.edges)
    if cls.weights:
        return cls.state_count if cls.weights.degree else 1
    largest = 1
    for x in cls.states():
        poll()
        largest = max(largest, sum(1 for _ in cls.spaces.successors(cls.spaces.everything, x)))
    return largest
