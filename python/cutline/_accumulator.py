"""Gathers batches in this process, for one report on all their rows."""

from typing import Any, Self

from cutline._columns import options_for_packed, read_into, split_keywords
from cutline._core import READING_OPTIONS, REPORT_OPTIONS, Job, check_fit
from cutline._error import Error
from cutline._evaluate import report_of
from cutline._options import spell_options
from cutline._report import Report

# Batches of counts are added up whenever there are this many.
MOST_BATCHES_OF_COUNTS = 64


class Accumulator:
    """Takes batches one by one, and reports on them as if they had come together.

    The options apply to every batch and report. It pickles, so processes can gather theirs.
    """

    def __init__(self, **options: Any) -> None:
        self._options = spell_options(options)
        Job(self._options)  # a wrong option is refused before the epoch, and not after it
        self.reset()

    def reset(self) -> None:
        """Forgets the rows, and keeps the options."""
        self._batches: list[bytes] = []
        self._only_counts = True
        self._dropped = 0  # rows of batches that kept none

    def update(
        self, labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any
    ) -> None:
        """Copies a batch, given as to `evaluate`. One that is refused changes nothing."""
        given = {"labels": labels, "scores": scores, **options}
        keywords = self._options | {k: v for k, v in given.items() if v is not None}
        columns, spelt = split_keywords(keywords, data is not None)
        # Whether the report's options suit the rows depends on whether models are then compared.
        reading = {name: text for name, text in spelt.items() if name not in REPORT_OPTIONS}
        job = Job(reading, False, True)
        try:
            read_into(job, columns, data)
        except Error as refusal:
            if refusal.code != "no_rows":
                raise
            self._dropped += job.rows_dropped()  # a mask or `missing` may leave a batch empty
            return
        only_counts = job.condense()
        self._add([job.pack()], only_counts, options_for_packed(job, spelt))

    def merge(self, *others: Self) -> Self:
        """Adds the batches of other accumulators, which stay as they are."""
        for other in others:
            self._add(other._batches, other._only_counts, other._options)
            self._dropped += other._dropped
        return self

    def compute(self, **options: Any) -> Report:
        """The report on all the rows so far. These options go before the accumulator's."""
        return report_of(self._merged(self._options | spell_options(options)))

    def compare(self, **options: Any) -> Report:
        """The same for batches whose scores are those of several models, by name."""
        return report_of(self._merged(self._options | spell_options(options), comparing=True))

    def _merged(self, options: dict[str, str], comparing: bool = False) -> Job:
        job = Job(options, comparing)
        job.read_packed(tuple(self._batches), self._dropped)
        return job

    def _add(self, batches: list[bytes], only_counts: bool, options: dict[str, str]) -> None:
        lasting = {name: text for name, text in options.items() if name not in READING_OPTIONS}
        for name, text in lasting.items():
            if self._options.get(name, text) != text:
                detail = f"{name} is {text} here, but {self._options[name]} in the accumulator."
                raise Error(f"{detail} Give every batch the same.", "batch_mismatch")
        if lasting.keys() - self._options.keys():
            Job(lasting)
        if batches and self._batches:
            check_fit(batches[0], self._batches[0])
        self._options |= lasting
        self._batches += batches
        self._only_counts &= only_counts
        if self._only_counts and len(self._batches) >= MOST_BATCHES_OF_COUNTS:
            self._add_up_counts()

    def _add_up_counts(self) -> None:
        # Rows that hardly repeat would be copied again and again, so the rest must have caught up.
        if sum(map(len, self._batches)) >= 2 * len(self._batches[0]):
            job = self._merged({})
            job.condense()
            self._batches, self._dropped = [job.pack()], 0
