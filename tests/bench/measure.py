"""Interleaved timing, the check that answers agree, and the row that reports both."""

import math
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

# Named figures, such as {"auroc": 0.75}.
Answer = Mapping[str, float]

SECONDS_PER_RACE = 0.5
MIN_ROUNDS, MAX_ROUNDS = 5, 2001
SLOW_SECONDS = 1.5
TRIAL_SECONDS = 0.1


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None  # the least ratio; "at most 3x as long" is 1 / 3
    unit: Literal["seconds", "bytes", "per second"] = "seconds"
    floor: bool = False  # the peer only moves the bytes, so it cannot be beaten

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.unit == "per second" else self.theirs / self.ours

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target


@dataclass(frozen=True)
class Entrant:
    name: str
    call: Callable[[], Any]
    read: Callable[[Any], Answer] = dict  # of the call's result, after the clock has stopped


@dataclass(frozen=True)
class Timing:
    seconds: float
    result: Any


def time_once(call: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    result = call()
    return Timing(time.perf_counter() - start, result)


def race(*calls: Callable[[], object]) -> list[Timing]:
    """Runs the calls in turn, round after round, and gives each one's median time and result.

    The first round only warms up, except that a call too slow to repeat keeps its first time.
    """
    first = [time_once(call) for call in calls]
    samples: dict[int, list[float]] = {
        index: [] for index, timing in enumerate(first) if timing.seconds < SLOW_SECONDS
    }
    deadline = time.perf_counter() + SECONDS_PER_RACE
    for done in range(MAX_ROUNDS):
        if done >= MIN_ROUNDS and time.perf_counter() > deadline:
            break
        for index, times in samples.items():
            times.append(time_once(calls[index]).seconds)
    return [
        Timing(statistics.median(samples.get(index, [timing.seconds])), timing.result)
        for index, timing in enumerate(first)
    ]


def check_agreement(work: str, ours: Answer, theirs: Answer, tolerance: float = 1e-9) -> None:
    """Ends the run unless we give every figure that the peer does, and the same value for it."""
    if not theirs:
        raise SystemExit(f"{work}: the peer gave no figures")
    for name, value in theirs.items():
        if not math.isclose(ours[name], value, rel_tol=tolerance):
            raise SystemExit(f"{work}: our {name} is {ours[name]!r}, but the peer's is {value!r}")


def contest(work: str, *entrants: Entrant, tolerance: float = 1e-9) -> list[float]:
    """Races entrants that must agree with the first, and gives their times."""
    timings = race(*(entrant.call for entrant in entrants))
    answers = [each.read(timing.result) for each, timing in zip(entrants, timings, strict=True)]
    for entrant, answer in zip(entrants[1:], answers[1:], strict=True):
        check_agreement(f"{work}, against {entrant.name}", answers[0], answer, tolerance)
    return [timing.seconds for timing in timings]


def duel(work: str, ours: Entrant, peer: Entrant, target: float | None = None) -> Row:
    our_time, their_time = contest(work, ours, peer)
    return Row(work, our_time, peer.name, their_time, target)


def fastest(peers: list[Entrant]) -> Entrant:
    """By a short trial, so that the slow ones are not run round after round."""

    def trial(peer: Entrant) -> float:
        times = [time_once(peer.call).seconds]
        while sum(times) < TRIAL_SECONDS:
            times.append(time_once(peer.call).seconds)
        return min(times)

    return min(peers, key=trial)
