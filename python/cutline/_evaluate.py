"""Evaluation in this process."""

from typing import Any

from cutline._columns import read
from cutline._core import Job
from cutline._report import DECODER, Report, Section, decode


def report_of(job: Job) -> Report:
    values = job.finish(Section, DECODER.raw_decode)
    return Report(decode(job.write("json")) if values is None else values, None, job.write)


def evaluate(labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any) -> Report:
    """Reports on one model.

    `labels`, `scores` and the other roles, such as `predictions`, `weights` and `groups`, are
    arrays, or the names of columns in `data`: a frame, a mapping or the path of a file. The other
    keywords are the options that `cutline evaluate --help` lists, with _ for -.
    """
    keywords = {"labels": labels, "scores": scores, **options}
    job = Job.of_plain(keywords) if data is None else None
    return report_of(job or read(keywords, data)[0])


def compare(labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any) -> Report:
    """Compares models on the same rows. `scores` maps names to arrays, or names columns."""
    return report_of(read({"labels": labels, "scores": scores, **options}, data, True)[0])
