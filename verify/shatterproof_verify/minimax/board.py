"""A game as flat tables. Points, answers and moves are numbered in the game's order.

A class is a product of nodes, each with its own rules. Any other class is one node, whose rules
are the members and whose values are the answers. An example is numbered by its point, and then by
its answer.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rules import hamming, zero_one
from shatterproof_model.games.tables import MoveTable
from shatterproof_model.games.tree import GameTree
from shatterproof_model.spaces import Factor, VersionSpaces
from shatterproof_model.terms import Label, Poll, State, Vector, vector
from shatterproof_verify.flat import Machine, Words
from shatterproof_verify.pruning import Pruning, packing

MAX_WORDS = 1 << 23  # in the table of what each rule gives, at 64 rules to a word
MAX_LOSS = 1 << 20  # in units that make every loss whole
MAX_RESETS = 1 << 30
MAX_TWINS = 60  # nodes, each with a bit of one word


class FlatGame(NamedTuple):
    points: int
    answers: int
    nodes: int
    values: int  # the most that a node has
    width: int  # the words in a set of one node's rules
    span: int  # a node's words: a set for the rules that may still err 0, 1, 2, ... times
    gives: Words  # by point, node and value: the rules that give it, in `span` words
    digits: Words  # by answer and node: its value
    strides: Words  # by node: what its value counts for in an answer's number

    on_trajectory: int
    forgets: int  # the learner forgets a round that costs it nothing
    proper: int  # its moves are members, and the adversary replies with an example
    labels: int  # of the replies to a move: the answers, or the examples
    moves: int  # none if they are the answers under the zero-one loss
    losses: Words  # by move and label
    stake: int  # the most that a round costs
    halving_stake: int  # the most that it costs for each node whose rules it halves

    # Bit i of a set of ties is about the coordinates i and i + 1.
    point_ties: Words  # by point: where they are equal
    point_rises: Words  # where the second is the greater
    answer_ties: Words
    answer_rises: Words
    coordinates: int
    swaps: Words  # by answer and i: the answer with those two swapped
    alike: int  # the nodes have the same rules, and their order does not matter

    finest: int  # the greatest denominator that cannot overflow, or 0 for no limit


class Tables:
    """What every machine's board is made from."""

    def __init__(self, game: GameTree) -> None:
        self.game, self.cls, self.rules = game, game.cls, game.rules
        self.pruning = Pruning(game)

    def obstacle(self) -> str | None:
        """Why this search does not play the game."""
        rules = self.rules
        if rules.view or rules.feedback or rules.gaps or rules.regret:
            return "the learner must hear every answer, and a member must explain them"
        if rules.picker == "learner":
            return "the learner must not pick the points"
        if rules.randomized and (rules.proper or rules.loss is not zero_one):
            return "a randomized learner must be improper, with the zero-one loss"
        if rules.errors and self.cls.order > 1:
            return "errors need a system of order 1"
        if not self.pruning.can_follow:
            return "each answer must have a move that costs nothing"
        return None

    def limit_size(self) -> None:
        game, rules = self.game, self.rules
        if (self.cls.state_count or MAX_WORDS + 1) > MAX_WORDS:
            raise TooLarge(f"{self.cls.name} has too many states to tabulate")
        words = (max(self.everything).bit_length() + 63) // 64 * (rules.errors + 1)
        if len(game.points) * len(self.radices) * max(self.radices) * words > MAX_WORDS:
            raise TooLarge(f"{self.cls.name} has too many states and rules to tabulate")
        moves = self.everything[0].bit_count() if rules.proper else len(game.moves)
        if (rules.proper or rules.loss is not zero_one) and moves * self.labels > MAX_WORDS:
            raise TooLarge(f"the moves times the replies are past the limit of {MAX_WORDS}")
        if self.stake > MAX_LOSS or rules.resets > MAX_RESETS:
            raise TooLarge("the losses are too fine, or the resets too many")

    @property
    def _needs_members(self) -> bool:
        """An error is the whole member's, and so is a proper move."""
        return bool(self.rules.errors or self.rules.proper)

    @cached_property
    def factors(self) -> Sequence[Factor] | None:
        cls = self.cls
        if self._needs_members or not cls.dynamical:
            return None
        if cls.linear and cls.linear.rank == cls.n and cls.base:  # any rows make a member
            rows = list(cls.states())
            return [Factor(rows, self._times, range(cls.n), cls.base)] * cls.n
        sizes = tuple([factor.values for factor in cls.factors or ()])
        return cls.factors if sizes == cls.values and not cls.labels else None

    def _times(self, row: Vector, state: Vector) -> int:
        return vector(self.cls.apply((row,) * self.cls.n, state))[0]

    @cached_property
    def listed(self) -> VersionSpaces:
        return self.game.listed if self._needs_members else self.cls.distinct_spaces(self.game.poll)

    @cached_property
    def everything(self) -> list[int]:
        """By node, the mask of its rules."""
        if self.factors:
            return [(1 << len(factor.rules)) - 1 for factor in self.factors]
        if type(self.listed.everything) is not int:
            raise TooLarge(f"the functions of {self.cls.name} cannot be listed")
        return [self.listed.everything]

    @cached_property
    def radices(self) -> list[int]:
        return [f.values for f in self.factors] if self.factors else [len(self.game.answers)]

    @cached_property
    def digits(self) -> Sequence[Vector]:
        answers = self.game.answers
        return list(map(vector, answers)) if self.factors else [(y,) for y in range(len(answers))]

    def column(self, point: State) -> list[list[int]]:
        """By node and value, the rules that give it."""
        if self.factors:
            return [factor.split(vector(point)) for factor in self.factors]
        parts = [0] * len(self.numbers)
        for answer, part in self.listed.successors(self.listed.everything, point):
            parts[self.numbers[answer]] = part
        return [parts]

    @cached_property
    def numbers(self) -> dict[Label, int]:
        return {answer: number for number, answer in enumerate(self.game.answers)}

    @cached_property
    def labels(self) -> int:
        return len(self.game.answers) * (len(self.game.points) if self.rules.proper else 1)

    def _losses(self) -> Iterator[list[int]]:
        """By move and label, in units."""
        game, loss, unit = self.game, self.rules.loss, self.unit
        costs = cache(lambda move: [int(loss(move, answer) * unit) for answer in game.answers])
        if self.rules.proper:
            for moves in game.member_labels.values():
                yield [cost for point in game.points for cost in costs(moves[point])]
        elif loss is not zero_one:
            yield from map(costs, game.moves)

    @cached_property
    def unit(self) -> int:
        """What makes every loss whole."""
        rows = self.rules.loss.rows.values() if isinstance(self.rules.loss, MoveTable) else ()
        unit = 1
        for denominator in {loss.denominator for row in rows for loss in row}:
            if (unit := math.lcm(unit, denominator)) > MAX_LOSS:
                raise TooLarge("the losses are too fine")
        return unit

    @cached_property
    def stake(self) -> int:
        return max(1, int(self.pruning.stake * self.unit))

    def board(self, machine: Machine, poll: Poll) -> FlatGame:
        game, rules, nodes = self.game, self.rules, len(self.radices)
        values, width = max(self.radices), machine.width(max(self.everything).bit_length())
        gives, losses = machine.words([]), machine.words([])
        alike = nodes > 1 and not (rules.on_trajectory or isinstance(rules.loss, MoveTable))
        for point in game.points:
            poll()
            column = self.column(point)
            alike = alike and column == column[:1] * nodes
            for parts in column:
                for part in parts + [0] * (values - len(parts)):
                    gives.extend(machine.split(part, width) * (rules.errors + 1))
        for costs in self._losses():
            poll()
            losses.extend(costs)

        # Alike nodes can be put back in any order, so an answer tells no twins apart.
        coordinates = self.cls.n if self._has_twins() else 0
        parting = coordinates if self.cls.dynamical and not alike else 0
        point_ties, point_rises = _ties_and_rises(game.points, coordinates)
        answer_ties, answer_rises = _ties_and_rises(game.answers, parting)
        return FlatGame(
            points=len(game.points),
            answers=len(game.answers),
            nodes=nodes,
            values=values,
            width=width,
            span=width * (rules.errors + 1),
            gives=gives,
            digits=machine.words(itertools.chain.from_iterable(self.digits)),
            strides=machine.words(math.prod(self.radices[:node]) for node in range(nodes)),
            on_trajectory=int(rules.on_trajectory),
            forgets=int(self.pruning.forgets),
            proper=int(rules.proper),
            labels=self.labels,
            moves=len(losses) // self.labels,
            losses=losses,
            stake=self.stake,
            halving_stake=1 if self.factors and rules.loss is hamming else self.stake,
            point_ties=machine.words(point_ties),
            point_rises=machine.words(point_rises),
            answer_ties=machine.words(answer_ties),
            answer_rises=machine.words(answer_rises),
            coordinates=parting,
            swaps=machine.words(self._swaps() if parting else []),
            alike=int(alike),
            finest=0 if machine.word_bits is None else self._finest(),
        )

    def _finest(self) -> int:
        """To weigh a round, sum a worth for each answer, and multiply by up to as many again."""
        levels = self.rules.errors + 1
        mistakes = sum([packing((rules.bit_count(),) * levels) for rules in self.everything])
        return max(1, (1 << 62) // (len(self.game.answers) ** 2 * (mistakes + 1)))

    def _has_twins(self) -> bool:
        cls, game = self.cls, self.game
        if self.rules.proper or isinstance(self.rules.loss, MoveTable):
            return False
        usable = cls.interchangeable_nodes and cls.n <= MAX_TWINS
        return usable and (not cls.dynamical or game.answers == game.points)

    def _swaps(self) -> list[int]:
        swaps = []
        for y in map(vector, self.game.answers):
            self.game.poll()
            for i in range(len(y)):
                swaps.append(self.cls.index(y[:i] + y[i : i + 2][::-1] + y[i + 2 :]))
        return swaps


def _ties_and_rises(states: Sequence[State], coordinates: int) -> tuple[list[int], list[int]]:
    """With no coordinates to tell them apart, any twins stay twins."""
    if not coordinates:
        return [(1 << MAX_TWINS) - 1] * len(states), [0] * len(states)
    ties, rises = [], []
    for state in states:
        pairs = list(enumerate(itertools.pairwise(vector(state))))
        ties.append(sum([1 << i for i, (first, second) in pairs if first == second]))
        rises.append(sum([1 << i for i, (first, second) in pairs if first < second]))
    return ties, rises
