"""Values that the path leaves open, as reduced decision diagrams with the latest bit on top.

Two values are the same function of the path exactly when they are the same number. As in a circuit,
0 is false, 1 is true, and the lowest bit negates.
"""

from collections.abc import Iterable, Mapping, Sequence

from shatterproof_model.circuits.circuit import FALSE, TRUE, Gate
from shatterproof_model.errors import TooLarge

MAX_RESULTS = 1 << 21  # about 400 MB


class OpenValues:
    def __init__(self) -> None:
        self.nodes = [(-1, FALSE, FALSE)]  # a bit, the value if it is 0 (never negated), and if 1
        self.numbers: dict[tuple[int, int, int], int] = {}
        self.results: dict[tuple[str, int, int], int] = {}

    def choice(self, bit: int, if_0: int, if_1: int) -> int:
        """Both values must depend on earlier bits alone."""
        if if_0 == if_1:
            return if_0
        negated = if_0 & 1
        node = bit, if_0 ^ negated, if_1 ^ negated
        if node not in self.numbers:
            self.numbers[node] = 2 * len(self.nodes)
            self.nodes.append(node)
        return self.numbers[node] ^ negated

    def latest_bit(self, value: int) -> int:
        """The last bit of the path on which it depends, or -1."""
        return self.nodes[value >> 1][0]

    def halves(self, value: int, bit: int) -> tuple[int, int]:
        """The value if the bit is 0, and if it is 1. It must depend on no later bit."""
        latest, if_0, if_1 = self.nodes[value >> 1]
        return (if_0 ^ value & 1, if_1 ^ value & 1) if latest == bit else (value, value)

    def combine(self, kind: str, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a <= TRUE or a >> 1 == b >> 1:
            if kind == "xor":
                return a ^ b
            return b if a in (TRUE, b) else FALSE
        result = self.results.get((kind, a, b))
        if result is None:
            if len(self.results) > MAX_RESULTS:
                raise TooLarge("the open values are too intricate to simulate")
            bit = max(self.latest_bit(a), self.latest_bit(b))
            (a0, a1), (b0, b1) = self.halves(a, bit), self.halves(b, bit)
            if_0, if_1 = self.combine(kind, a0, b0), self.combine(kind, a1, b1)
            result = self.results[kind, a, b] = self.choice(bit, if_0, if_1)
        return result

    def fold(self, kind: str, values: Iterable[int]) -> int:
        result = TRUE if kind == "and" else FALSE
        try:
            for value in values:
                result = self.combine(kind, result, value)
        except RecursionError:
            raise TooLarge("an open value depends on too many bits to simulate") from None
        return result

    def ones_of_some_path(self, value: int) -> set[int]:
        """On that path the value is true. It must not be FALSE."""
        ones = set()
        while value != TRUE:
            bit = self.latest_bit(value)
            value, if_1 = self.halves(value, bit)
            if value == FALSE:
                ones.add(bit)
                value = if_1
        return ones

    def evaluate(
        self, gates: Mapping[int, Gate], known: dict[int, int], literals: Sequence[int]
    ) -> list[int]:
        """`known` has the inputs by wire, and grows. An "and" stops at its first false input."""
        for wanted in literals:
            pending: list[tuple[int, list[int]]] = (
                [] if wanted >> 1 in known else [(wanted >> 1, [])]
            )
            while pending:
                wire, values = pending[-1]
                kind, reads = gates[wire]
                result = None
                for place in range(len(values), len(reads)):
                    read = reads[place]
                    if (value := known.get(read >> 1)) is None:
                        pending.append((read >> 1, []))
                        break
                    values.append(value := value ^ read & 1)
                    if value == FALSE and kind == "and":
                        result = FALSE
                        break
                else:
                    result = self.fold(kind, values)
                if result is not None:
                    known[wire] = result
                    pending.pop()
        return [known[literal >> 1] ^ literal & 1 for literal in literals]
