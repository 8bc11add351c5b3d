"""Play a template's circuit on all its paths at once, and find the round that shows each bit."""

from collections.abc import Iterator, Sequence

from shatterproof_model.circuits.circuit import FALSE, TRUE, Circuit
from shatterproof_model.circuits.gates import Gates, renamed
from shatterproof_model.circuits.split import SplitCircuit
from shatterproof_model.terms import Poll
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates.open_values import OpenValues


class Broken(Rejected):
    """It shows on the path that has these ones, as it is compared with those that flip a bit."""

    ones: set[int]
    bits: list[int]

    def on(self, ones: set[int], *bits: int) -> "Broken":
        self.ones, self.bits = ones, list(bits)
        return self


class AllPaths:
    def __init__(self, circuit: Circuit, poll: Poll) -> None:
        self.values, self.forks, self.poll = OpenValues(), circuit.parameter_bits, poll
        split, values = SplitCircuit(circuit), self.values
        settled = {0: FALSE} | {1 + bit: values.choice(bit, 0, 1) for bit in range(self.forks)}

        def settle(literal: int) -> int:
            poll()
            return values.evaluate(split.per_function, settled, [literal])[0]

        if (member := settle(circuit.member)) != TRUE:
            outside = values.ones_of_some_path(member ^ 1)
            raise Broken("membership", "some path's function is not in the class").on(outside)

        # What does not read the state is worked out once, and becomes a constant or an input.
        step, self.inputs = Gates(), {0: FALSE}
        image = {wire: step.input() for wire in circuit.state_wires}
        self.state_wires = [literal >> 1 for literal in image.values()]
        read = [literal for _, reads in split.per_step.values() for literal in reads]
        for wire in (literal >> 1 for literal in [*read, *circuit.outputs]):
            if wire not in image and wire not in split.per_step:
                value = settle(2 * wire)
                image[wire] = value if value <= TRUE else step.input()
                if value > TRUE:
                    self.inputs[image[wire] >> 1] = value
        step.copy(split.per_step, image)
        self.gates = {literal >> 1: gate for gate, literal in step.literals.items()}
        self.outputs = renamed(circuit.outputs, image)

    def fork_rounds(self, start: Sequence[int], last_round: int) -> Iterator[int]:
        """Raises Broken unless each bit in turn is shown by then, in one round on every path."""
        values, state, t = self.values, list(start), 0
        for bit in range(self.forks):
            latest, waited, marked = -1, 0, None
            while latest < bit:
                if t == last_round or state == marked:
                    raise Broken("masked", f"bit {bit} is not shown by round {t}").on(set(), bit)
                if waited & (waited - 1) == 0:  # Brent's test for a cycle
                    marked = state
                self.poll()
                known = self.inputs | dict(zip(self.state_wires, state, strict=True))
                state = values.evaluate(self.gates, known, self.outputs)
                latest, waited, t = max(map(values.latest_bit, state)), waited + 1, t + 1
            unchanged = (values.fold("xor", values.halves(v, latest)) ^ 1 for v in state if v > 1)
            hidden = values.fold("and", unchanged)  # on these paths the latest bit changes nothing
            if latest > bit:
                early = Broken("shown early", f"round {t} depends on bit {latest}, before its turn")
                raise early.on(values.ones_of_some_path(hidden ^ 1), bit, latest)
            if hidden != FALSE:
                masked = Broken("masked", f"round {t} shows bit {bit} on some paths only")
                raise masked.on(values.ones_of_some_path(hidden), bit)
            yield t
