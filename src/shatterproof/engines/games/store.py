"""The kernel's memory, which all threads share. It grows to a limit, and then forgets."""

import threading

import numpy as np

from shatterproof.engines.games.kernels import layout
from shatterproof.engines.games.kernels.layout import NONE, Array, GameBoard, Stack, Transpositions
from shatterproof.engines.games.kernels.search import search
from shatterproof.runtime.run import POLL_SECONDS
from shatterproof_model.terms import Poll

FIRST_BYTES, MEMORY_BYTES = 1 << 20, 1 << 30


class Store:
    def __init__(self, words: int) -> None:
        entries = np.zeros((0, layout.KEY + 1 + words), np.int64)
        self.memory = Transpositions(entries, np.zeros(1, np.int64), np.zeros(2, np.int64))
        self.forgotten = self.users = 0
        self.changed = threading.Condition()

    @property
    def positions(self) -> int:
        return self.forgotten + int(self.memory.counts[layout.ENTRIES])

    def search(self, board: GameBoard, stack: Stack, root: int, only: int, steps: int) -> int:
        with self.changed:
            self.users += 1
        try:
            return search(board, stack, self.memory, root, only, steps)
        finally:
            with self.changed:
                self.users -= 1
                self.changed.notify_all()

    def make_room(self, board: GameBoard, stack: Stack, poll: Poll) -> None:
        """Every other thread soon finds it full too. The last to return makes the room."""
        with self.changed:
            while self._is_full() and self.users:
                self.changed.wait(POLL_SECONDS)
                poll()
            if self._is_full():
                self._grow_or_forget()
                search(board, stack, self.memory, 0, NONE, 0)  # fills the slots

    def _is_full(self) -> bool:
        return bool(self.memory.counts[layout.ENTRIES] >= len(self.memory.entries))

    def _grow_or_forget(self) -> None:
        """It forgets the half of the positions that cost least to settle."""
        entries, counts = self.memory.entries, self.memory.counts
        self.memory = Transpositions(entries[:0].copy(), np.zeros(1, np.int64), counts)
        entry_bytes, count = entries.shape[1] * entries.itemsize, len(entries)
        size = max(8, min(max(2 * entries.nbytes, FIRST_BYTES), MEMORY_BYTES) // entry_bytes)
        if size > count:
            entries = longer(entries, size)
        else:
            kept = np.sort(np.argsort(entries[:, layout.COST], kind="stable")[count // 2 :])
            entries[: len(kept)] = entries[kept]
            self.forgotten, count = self.forgotten + count - len(kept), len(kept)
        counts[layout.ENTRIES], counts[layout.INDEXED] = count, False
        self.memory = Transpositions(
            entries, np.zeros(1 << (3 * size // 2).bit_length(), np.int64), counts
        )


def longer(rows: Array, count: int) -> Array:
    padded = np.zeros((count, *rows.shape[1:]), rows.dtype)
    padded[: len(rows)] = rows
    return padded
