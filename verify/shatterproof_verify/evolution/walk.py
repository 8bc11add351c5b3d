"""The loop that plays the learner against every answer, depth first."""

from typing import NamedTuple

from shatterproof_verify.evolution import masks, rules, thresholds
from shatterproof_verify.evolution.masks import Parts, Planes
from shatterproof_verify.evolution.rules import NONE, LineOfPlay, Pairs
from shatterproof_verify.evolution.thresholds import Rows
from shatterproof_verify.flat import Words, helper

# Why the walk has returned: every line is safe; it has taken its steps; it stands at a branch; it
# needs the state's planes; it needs larger arrays; or the proof is wrong in one of two ways.
DONE, PAUSED, BRANCH, NOT_HELD, FULL, ERRS, ILLEGAL = range(7)
ROUND, STEPS = range(2)  # where it stands, and the positions that it may still visit


class WalkRules(NamedTuple):
    horizon: int
    base: int  # the values of a node, if there can be twins
    monotone_nodes: int  # 0 unless the rule on containment applies
    ceilings: Pairs  # (start, run): the mistakes that the run allows
    advice: Pairs  # (row, answer): the row that follows
    predictions: Words  # for each row of the advice, or NONE


class WalkTask(NamedTuple):
    """Follow the lines of a run that begin with some states."""

    run: int
    states: Words
    last: int  # the round of the last of them
    branching: int  # the round in which to report each line that goes on, and leave it; or NONE


class WalkArrays(NamedTuple):
    line: LineOfPlay
    rows: Rows
    planes: Planes
    parts: Parts


@helper
def is_safe(game: WalkRules, board: WalkArrays, run: int, t: int) -> bool:
    """Whether some learner is known to make no more mistakes than are allowed."""
    line = board.line
    spare = line.spare[t]
    if game.horizon - t <= spare or rules.has_ceiling(game.ceilings, line.stream[t], run, spare):
        return True
    if board.rows.n:
        return thresholds.is_safe(board.rows, line, t)
    return (
        line.halvings[t] <= spare
        or rules.repeats(line, t)
        or (game.monotone_nodes > 0 and rules.is_contained(line, t, game.monotone_nodes))
    )


@helper
def predicts_legally(game: WalkRules, board: WalkArrays, t: int) -> bool:
    """At a fork, put the advice in place of the favourite."""
    line, row = board.line, board.line.advice[t]
    if line.forks[t] and row != NONE and game.predictions[row] != NONE:
        y = line.prediction[t] = game.predictions[row]
        if board.rows.n:
            if not thresholds.is_answer(board.rows, t, y):
                return False
        elif not masks.is_answer(board.planes, board.parts, t, y):
            return False
    # A prediction that parts twins has a mirror image, which would go unplayed.
    return rules.parted_twins(line.twins[t], line.prediction[t], game.base) == 0


@helper
def jump_to(board: WalkArrays, t: int, y: int) -> None:
    """Stand at an answer of round t that an earlier walk has reported."""
    if board.rows.n:
        board.line.stream[t + 1] = y
    else:
        masks.jump_to(board.planes, board.parts, board.line, t, y)


@helper
def next_answer(board: WalkArrays, t: int) -> bool:
    if board.rows.n:
        return thresholds.next_answer(board.rows, board.line, t)
    return masks.next_answer(board.planes, board.parts, board.line, t)


@helper
def advice_after(game: WalkRules, row: int, y: int) -> int:
    place = rules.last_up_to(game.advice, row, y)
    return game.advice.values[place] if place != NONE and game.advice.seconds[place] == y else NONE


@helper
def hear(game: WalkRules, line: LineOfPlay, t: int) -> None:
    """The answer of round t is given."""
    y, row = line.stream[t + 1], line.advice[t]
    line.spare[t + 1] = line.spare[t] - (y != line.prediction[t])
    line.twins[t + 1] = line.twins[t] ^ rules.parted_twins(line.twins[t], y, game.base)
    line.advice[t + 1] = advice_after(game, row, y) if row != NONE and line.forks[t] else row


def walk(game: WalkRules, board: WalkArrays, task: WalkTask, place: Words, leaving: int) -> int:
    """Go on from the position in round `place[ROUND]`, or if `leaving` from the one after it."""
    line, t, steps, status = board.line, place[ROUND], place[STEPS], PAUSED
    while steps > 0:
        if line.spare[t] < 0:
            merged = thresholds.unmerge(board.rows, line, t) if board.rows.n else NONE
            if merged == NONE:
                status = ERRS
                break
            t = merged  # the merged line may have charged too much
        elif leaving or is_safe(game, board, task.run, t):
            leaving, t = 0, t - 1
            while t >= task.last and not next_answer(board, t):
                t -= 1
            if t < task.last:
                status = DONE
                break
        else:
            if t == task.branching:
                status = BRANCH
            elif t + 1 == line.rounds:
                status = FULL
            elif board.rows.n:
                is_free = t >= task.last and task.branching == NONE and line.advice[t] == NONE
                thresholds.divide(board.rows, line, t, is_free)
            elif not masks.is_held(board.planes, line.stream[t]):
                status = NOT_HELD
            elif not masks.divide(board.planes, board.parts, line, t):
                status = FULL
            if status == PAUSED and not predicts_legally(game, board, t):
                status = ILLEGAL
            if status != PAUSED:
                break
            if t < task.last:
                jump_to(board, t, task.states[t + 1])
        hear(game, line, t)
        t, steps = t + 1, steps - 1
    place[ROUND], place[STEPS] = t, steps
    return status
