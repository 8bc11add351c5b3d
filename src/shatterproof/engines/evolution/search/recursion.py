"""The game recursion, compiled once for each kind of board.

The adversary forces k mistakes if two answers force k - 1, or one forces k. The favourite is tried
last: if no other answer forces k - 1 it must force k by itself, so it is searched only once.
A win leaves the streams of its tree in `play.streams`. A loss leaves, in `play.advice`, the places
where the learner must not predict the favourite.
"""

from shatterproof.engines.evolution.search.board import NONE, Board
from shatterproof.engines.evolution.search.play import (
    ADVICE_END,
    POSITIONS,
    STREAMS_END,
    WORK,
    Numbers,
    Play,
    swapped,
)
from shatterproof.runtime.compiling import inline, is_raised, kernel

LOST, WON, UNFINISHED, TOO_LONG = range(4)
OTHERS, FAVOURITE, DECIDING = range(3)  # phases of a round: whose result it awaits
POSITION_WORK = 8  # in positions of the prefilter

_swapped = inline(swapped)


@inline
def _write(buffer: Numbers, end: int, value: int) -> int:
    """Past the buffer's end only the length is kept, and shows that the proof is incomplete."""
    if end < len(buffer):
        buffer[end] = value
    return end + 1


@inline
def _write_stream(play: Play, t: int) -> None:
    end = _write(play.streams, play.counts[STREAMS_END], t + 1)
    for s in range(t + 1):
        end = _write(play.streams, end, play.stream[s])
    play.counts[STREAMS_END] = end


@inline
def _mirror_streams(play: Play, begin: int, pair: int) -> None:
    """Append the streams from `begin` on, with two nodes swapped."""
    end = play.counts[STREAMS_END]
    play.counts[STREAMS_END] = 2 * end - begin
    if play.counts[STREAMS_END] > len(play.streams):
        return
    length_at = begin
    for i in range(begin, end):
        value = play.streams[i]
        if i == length_at:
            length_at += value + 1
        else:
            value = _swapped(value, pair, play.base)
        play.streams[i + end - begin] = value


@inline
def _write_advice(play: Play, t: int) -> None:
    """At round t, predict play.stream[t + 1]."""
    begin = play.counts[ADVICE_END]
    end = _write(play.advice, begin + 1, play.stream[0])
    for s in range(t + 1):
        if play.forked[s]:
            end = _write(play.advice, end, play.stream[s + 1])
    _write(play.advice, begin, end - begin - 1)
    play.counts[ADVICE_END] = end


@inline
def _replay(board: Board, play: Play, known: int, t: int) -> None:
    """Follow play.stream up to round t. The board has split the rounds before `known`."""
    if known == 0:
        board.begin(play)
    for s in range(max(known - 1, 0), t):
        if s >= known:
            play.forked[s] = board.split(play, s)
        board.take(play, s, board.answer_for(play, s, play.stream[s + 1]))


@inline
def _search(board: Board, play: Play, root: int) -> int:
    t, counts = root, play.counts
    while True:
        # Enter round t.
        need = play.need[t]
        won = need == 0
        if won:
            _write_stream(play, t)
        elif play.horizon - t >= need and not board.hopeless(play, t):
            counts[POSITIONS] += 1
            counts[WORK] += POSITION_WORK
            if counts[WORK] > play.budget or is_raised(play.stop):
                return UNFINISHED
            if t + 1 == len(play.stream):
                return TOO_LONG
            play.streams_mark[t], play.advice_mark[t] = counts[STREAMS_END], counts[ADVICE_END]
            play.forked[t] = board.split(play, t)
            if not (play.forked[t] and board.is_filtered_out(play, t)):
                # Return to this round as if from a lost answer.
                play.phase[t], play.answer[t], play.hard[t] = OTHERS, NONE, NONE
                t += 1

        # Return the result `won` upward, until some round has another answer to try.
        while True:
            if t == root:
                return WON if won else LOST
            t -= 1
            phase, answer, hard = play.phase[t], play.answer[t], play.hard[t]
            if phase == OTHERS and won and hard == NONE:
                pair = board.mirror(t, answer)
                if pair:
                    _mirror_streams(play, play.streams_mark[t], pair)
                else:
                    play.hard[t] = hard = answer
                    won = False
            if won:
                counts[ADVICE_END] = play.advice_mark[t]
            elif phase == DECIDING:
                counts[STREAMS_END] = play.streams_mark[t]
            else:
                break

        if phase == FAVOURITE:
            phase, answer = DECIDING, hard
            counts[STREAMS_END] = play.streams_mark[t]
        else:
            answer = board.next_answer(play, t, answer) if play.forked[t] else NONE
            if answer == NONE:
                phase, answer = DECIDING if hard == NONE else FAVOURITE, board.favourite(t)
        play.phase[t], play.answer[t] = phase, answer
        board.take(play, t, answer)
        if answer == hard:
            _write_advice(play, t)
        play.need[t + 1] = play.need[t] - (phase != DECIDING)
        t += 1


@kernel
def search(board: Board, play: Play, starts: Numbers, t: int, need: int) -> int:
    """Can the adversary force `need` mistakes after one of the starts and play.stream[1..t]?"""
    for start in starts:
        play.stream[0], play.need[t] = start, need
        _replay(board, play, 0, t)
        outcome = _search(board, play, t)
        if outcome != LOST:
            return outcome
    return LOST


@kernel
def list_answers(board: Board, play: Play, t: int, states: Numbers, mirrors: Numbers) -> int:
    """List the successors of play.stream[0..t] in the order of the search, and count them."""
    _replay(board, play, 0, t)
    count = 0
    answer = board.next_answer(play, t, NONE) if board.split(play, t) else NONE
    while True:
        board.take(play, t, board.favourite(t) if answer == NONE else answer)
        if count < len(states):
            states[count] = play.stream[t + 1]
            mirrors[count] = 0 if answer == NONE else board.mirror(t, answer)
        count += 1
        if answer == NONE:
            return count
        answer = board.next_answer(play, t, answer)


@kernel
def find_witnesses(board: Board, play: Play, streams: Numbers, witnesses: Numbers) -> None:
    """One function per stream. Neighbouring streams share the work on their common beginning."""
    at = previous = 0
    for number in range(len(witnesses)):
        last = streams[at] - 1
        known = 0
        while known < min(last, previous) and play.stream[known] == streams[at + 1 + known]:
            known += 1
        for s in range(known, last + 1):
            play.stream[s] = streams[at + 1 + s]
        _replay(board, play, known, last)
        board.witness(play, last, witnesses[number])
        at, previous = at + last + 2, last
