"""The board of a tabulated class: a version space is a slice of one list of the functions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines.evolution.search.board import NONE
from shatterproof.engines.evolution.search.play import WORK, Numbers, Play

LOW = (1 << 32) - 1


class TableBoard(NamedTuple):
    """A split groups its slice by successor, in place. An answer is a group: begin << 32 | end."""

    images: NDArray[np.unsignedinteger]  # [state, function]
    order: NDArray[np.uint32]
    regrouped: NDArray[np.uint32]
    tally: Numbers  # per state; all zero between splits
    successors: Numbers
    seen_at: Numbers  # per state: the last round that split at it, on any line of play
    slices: Numbers  # per round
    favourites: Numbers

    def begin(self, play: Play) -> None:
        self.slices[0] = len(self.order)
        for function in range(len(self.order)):
            self.order[function] = function

    def hopeless(self, play: Play, t: int) -> bool:
        size = (self.slices[t] & LOW) - (self.slices[t] >> 32)
        x = play.stream[t]
        repeats = self.seen_at[x] < t and play.stream[self.seen_at[x]] == x
        return bool(repeats or size >> min(play.need[t], 63) == 0)

    def split(self, play: Play, t: int) -> bool:
        begin, end = self.slices[t] >> 32, self.slices[t] & LOW
        self.seen_at[play.stream[t]] = t
        images, order, tally = self.images[play.stream[t]], self.order[begin:end], self.tally
        play.counts[WORK] += len(order)
        groups = 0
        for function in order:
            y = images[function]
            self.successors[groups] = y
            groups += tally[y] == 0
            tally[y] += 1
        at, best = begin, 0
        for y in self.successors[:groups]:
            size = tally[y]
            popularity = size << 32 | y
            if popularity > best:
                best, self.favourites[t] = popularity, at << 32 | (at + size)
            tally[y] = at - begin
            at += size
        if groups > 1:
            for function in order:
                self.regrouped[tally[images[function]]] = function
                tally[images[function]] += 1
            for i in range(len(order)):
                order[i] = self.regrouped[i]
        for y in self.successors[:groups]:
            tally[y] = 0
        return groups > 1

    def is_filtered_out(self, play: Play, t: int) -> bool:
        return False

    def favourite(self, t: int) -> int:
        return int(self.favourites[t])

    def next_answer(self, play: Play, t: int, previous: int) -> int:
        images, last = self.images[play.stream[t]], self.slices[t] & LOW
        begin = self.slices[t] >> 32 if previous == NONE else previous & LOW
        if begin == self.favourites[t] >> 32:
            begin = self.favourites[t] & LOW
        end = begin
        while end < last and images[self.order[end]] == images[self.order[begin]]:
            end += 1
        return int(begin << 32 | end) if begin < last else NONE

    def answer_for(self, play: Play, t: int, state: int) -> int:
        answer = self.next_answer(play, t, NONE)
        while answer != NONE and self.images[play.stream[t], self.order[answer >> 32]] != state:
            answer = self.next_answer(play, t, answer)
        return self.favourite(t) if answer == NONE else answer

    def take(self, play: Play, t: int, answer: int) -> None:
        self.slices[t + 1] = answer
        play.stream[t + 1] = self.images[play.stream[t], self.order[answer >> 32]]

    def mirror(self, t: int, answer: int) -> int:
        return 0

    def witness(self, play: Play, t: int, out: Numbers) -> None:
        out[0] = self.order[self.slices[t] >> 32]
