"""The Python package as a guest in a process: memory, threads, signals, forks and imports."""

import doctest
import os
import re
import subprocess
import sys
import textwrap
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cutline
import numpy as np
import pytest

RANDOM = np.random.default_rng(1)
ROWS = 240
BINARY, THREE = RANDOM.integers(2, size=ROWS), RANDOM.integers(3, size=ROWS)
ONE, TWO, MANY = (
    RANDOM.random(ROWS),
    RANDOM.dirichlet([1, 1], ROWS),
    RANDOM.dirichlet([1] * 3, ROWS),
)
PADDED, HOLED = np.where(ONE < 0.2, -100, BINARY), np.where(ONE < 0.2, np.nan, BINARY)
DAYS = np.datetime64("2027-01-01") + RANDOM.integers(5, size=ROWS)
BITS = RANDOM.integers(2, size=(ROWS, 3))

# Each takes a path on which some column is reordered, closed up or rewritten.
CALLS: dict[str, dict[str, Any]] = {
    "plain": {"counts": THREE + 1.0},
    "padding": {"labels": PADDED},
    "dropped": {"labels": HOLED, "missing": "drop"},
    "masked": {"labels": np.where(MANY < 0.1, np.nan, BITS), "scores": MANY, "missing": "drop"},
    "two columns": {"scores": TWO},
    "two logits": {"scores": TWO, "transform": "softmax"},
    "confidence": {"predictions": BINARY[::-1], "transform": "confidence"},
    "reordered": {"labels": THREE, "scores": MANY, "classes": [2, 0, 1]},
    "with labels": {
        "labels": dict(zip("cab", BITS.T, strict=True)),
        "scores": MANY,
        "classes": "a,b,c",
    },
    "classes first": {
        "labels": THREE.reshape(4, 6, 10),
        "scores": MANY.reshape(4, 6, 10, 3).transpose(0, 3, 1, 2),
        "weights": ONE[:4],
    },
    "padded tokens": {
        "labels": np.where(ONE < 0.2, -100, THREE).reshape(4, 60),
        "scores": MANY.reshape(4, 60, 3),
        "weights": (ONE + 1).reshape(4, 60),
    },
    "holed masks": {
        "labels": HOLED.reshape(4, 6, 10),
        "scores": ONE.reshape(4, 1, 6, 10),
        "weights": ONE[:4],
        "missing": "drop",
    },
    "lower": {"direction": "lower", "transform": "sigmoid"},
    "groups": {"groups": THREE, "where": {"groups": [0, 2]}},
    "series": {"times": DAYS, "step": "1d", "from_": "2027-01-02"},
    "costs": {"labels": PADDED, "miss_cost": ONE * 9, "hit_cost": ONE / 9},
    "clusters": {"clusters": np.arange(ROWS) % 50, "bootstrap": 20},
}


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_arrays_are_not_changed_or_kept(call: dict[str, Any], kind: Any) -> None:
    given = {"labels": BINARY, "scores": ONE, "weights": ONE + 1} | call
    given["scores"] = given["scores"].astype(kind, order="C")
    floats = {k: v.copy() for k, v in given.items() if getattr(v, "dtype", "") in (kind, float)}
    report = cutline.evaluate(**given | floats)
    for name, array in floats.items():
        np.testing.assert_array_equal(array, given[name], name)
    alive = [weakref.ref(array) for array in floats.values()]
    del array, floats
    assert not any(reference() is not None for reference in alive)

    # An array that is not aligned cannot be borrowed, and so goes the way of a body.
    scores = np.frombuffer(b"\0" + given["scores"].tobytes(), kind, offset=1)
    copied = cutline.evaluate(**given | {"scores": scores.reshape(given["scores"].shape)})
    assert (report, str(report)) == (copied, str(copied))


def run(script: str, **variables: str) -> str:
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.check_output(command, text=True, timeout=120, env=os.environ | variables)


def test_contiguous_scores_are_not_copied() -> None:
    output = run("""
        import cutline, numpy as np
        from resource import RUSAGE_SELF, getrusage
        scores = np.full((100_000, 200), 0.005)
        before = getrusage(RUSAGE_SELF).ru_maxrss
        cutline.evaluate(np.arange(len(scores)) % 200, scores, fields="metrics.accuracy")
        print((getrusage(RUSAGE_SELF).ru_maxrss - before) * 1024 / scores.nbytes)
    """)
    assert float(output) < 0.5


@pytest.mark.parametrize("holder", ["list", "np.array"])
def test_distinct_ids_take_little_memory(holder: str) -> None:
    output = run(f"""
        import cutline, numpy as np
        from resource import RUSAGE_SELF, getrusage
        scores = np.linspace(0, 1, 300_000)
        ids = {holder}([f"case-{{row}}" for row in range(len(scores))])
        before = getrusage(RUSAGE_SELF).ru_maxrss
        report = cutline.evaluate(scores > 0.5, scores - (scores == 1), ids=ids, worst=1)
        grown = (getrusage(RUSAGE_SELF).ru_maxrss - before) * 1024
        print("case-299999" in str(report.worst), grown / len(ids))
    """)
    found, bytes_per_id = output.split()
    assert found == "True"
    assert float(bytes_per_id) < 250


def test_calls_of_middling_size_reuse_their_memory() -> None:
    output = run("""
        import cutline, numpy as np
        from resource import RUSAGE_SELF, getrusage
        scores = np.random.default_rng(0).random(30_000)
        for call in range(40):
            if call == 20:
                before = getrusage(RUSAGE_SELF).ru_minflt
            cutline.evaluate(scores > 0.5, scores, fields="auroc")
        print((getrusage(RUSAGE_SELF).ru_minflt - before) / 20)
    """)
    assert float(output) < 10  # page faults; the scores alone fill 59 pages


def test_another_thread_runs_meanwhile_and_its_signal_stops_the_call() -> None:
    # The call would take many minutes, and the timer's thread needs the GIL to end it.
    output = run(
        """
        import cutline, numpy as np, os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        scores = np.random.default_rng(0).random(1_000_000)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            cutline.evaluate(scores[::-1] < 0.5, scores, bootstrap=1_000_000)
        except KeyboardInterrupt:
            print(cutline.evaluate([0, 1], [0.2, 0.7]).auroc)
    """,
        CUTLINE_MAX_RESAMPLED_SCORES="1e15",
    )
    assert output == "1\n"


def test_python_exits_cleanly_while_a_daemon_thread_evaluates() -> None:
    script = """
        import cutline, numpy as np, threading, time
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)
        slow, scores = Slow(), np.random.default_rng(0).random(100_000)
        call = {"args": (scores[::-1] < scores, scores), "kwargs": {"bootstrap": 100_000}}
        threading.Thread(target=cutline.evaluate, daemon=True, **call).start()
        time.sleep(0.3)
        print(threading.active_count())
    """
    assert run(script, CUTLINE_MAX_RESAMPLED_SCORES="1e15") == "2\n"


def test_children_of_a_busy_parent_have_workers_and_its_reports() -> None:
    output = run(
        """
        import cutline, numpy as np, os, threading
        scores = np.random.default_rng(0).random(200_000)
        report = cutline.evaluate(scores[::-1] < scores, scores)
        stop = threading.Event()
        def keep_busy():
            while not stop.is_set():
                cutline.evaluate(scores < 0.5, scores)
        threading.Thread(target=keep_busy).start()
        statuses = set()
        for _ in range(10):
            if (child := os.fork()) == 0:
                drawn = "<svg" in report.plot()
                same = cutline.evaluate(scores[::-1] < scores, scores) == report
                os._exit(len(os.listdir("/proc/self/task")) if drawn and same else 99)
            statuses.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        stop.set()
        print(statuses)
    """,
        CUTLINE_THREADS="3",
    )
    assert output == "{3}\n"


def test_threads_get_their_own_answers() -> None:
    columns = [RANDOM.random(50_000) for _ in range(8)]

    def report_on(scores: Any) -> cutline.Report:
        return cutline.evaluate(columns[0] < scores[::-1], scores)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(report_on, columns)) == list(map(report_on, columns))


def test_importing_it_imports_nothing_heavy_and_starts_no_thread() -> None:
    output = run("""
        import cutline, os, sys
        print({"numpy", "http.client"} & set(sys.modules), len(os.listdir("/proc/self/task")))
    """)
    assert output == "set() 1\n"


@pytest.mark.parametrize(
    ("name", "examples_shown"), [("docs/python.md", 11), ("docs/pipelines.md", 9), ("README.md", 3)]
)
def test_the_examples_in_the_docs(
    server: str, tmp_path: Path, monkeypatch: Any, name: str, examples_shown: int
) -> None:
    page = (Path(__file__).resolve().parents[2] / name).read_text()
    text = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    text = text.replace("http://localhost:8080", server)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted >= examples_shown) == (0, True)
