"""The command line, in pipes and on a terminal."""

import contextlib
import gzip
import json
import os
import pty
import re
import select
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import requests

MAN_PAGE = Path(__file__).resolve().parents[2] / "docs" / "cutline.1"
TABLE = b"label,score,rival\n0,0.1,0.2\n0,0.4,0.1\n1,0.35,0.9\n1,0.8,0.7\n"

Runner = Callable[..., subprocess.CompletedProcess[bytes]]


@pytest.fixture
def run(cutline: Path, tmp_path: Path) -> Runner:
    """Runs the executable in a folder that holds TABLE as t.csv."""
    (tmp_path / "t.csv").write_bytes(TABLE)

    def in_folder(*arguments: str, **how: Any) -> subprocess.CompletedProcess[bytes]:
        usual = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": {}}
        how = {**usual, "cwd": tmp_path, "timeout": 60, **how}
        return subprocess.run([str(cutline), *arguments], check=False, **how)

    return in_folder


def read_to_end(terminal: int) -> str:
    seen = b""
    with contextlib.suppress(OSError):  # how a terminal says that its other end is closed
        while piece := os.read(terminal, 4096):
            seen += piece
    os.close(terminal)
    return seen.decode()


@pytest.mark.parametrize("form", ["json", "text", "html", "svg"])
@pytest.mark.parametrize(("command", "scores"), [("evaluate", "score"), ("compare", "score,rival")])
def test_it_prints_what_the_server_sends(
    run: Runner, server: str, command: str, scores: str, form: str
) -> None:
    query = {"cost_ratio": "10", "scores": scores, "bootstrap": "20", "format": form}
    named = query | {"source": "t.csv"}
    reply = requests.post(f"{server}/v1/{command}", params=named, data=TABLE, timeout=60)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in query.items()]
    result = run(command, "t.csv", *flags)
    assert (result.returncode, result.stderr, result.stdout) == (0, b"", reply.content)


def test_files_pipes_and_gzip_agree(run: Runner, tmp_path: Path) -> None:
    (tmp_path / "-t.csv.gz").write_bytes(gzip.compress(TABLE))
    plain = run("evaluate", "t.csv").stdout
    assert json.loads(plain)["auroc"] == 0.75
    assert run("evaluate", "--", "-t.csv.gz").stdout == plain
    assert run("evaluate", "-", input=TABLE).stdout == plain
    assert run("evaluate", input=gzip.compress(TABLE)).stdout == plain


def test_flags_stand_anywhere_and_take_negative_values(run: Runner) -> None:
    report = json.loads(run("evaluate", "--threshold", "-1", "t.csv", "--cost_ratio", "3").stdout)
    assert (report["metrics"]["threshold"], report["recommended"]["cost_ratio"]) == (-1, 3)


def test_a_plot_implies_svg(run: Runner) -> None:
    assert b"<svg" in run("evaluate", "t.csv", "--plot", "pr").stdout


def test_another_encoding(run: Runner) -> None:
    table = "label,score\névité,0.9\nraté,0.1\n".encode("windows-1252")
    result = run("evaluate", "--positive", "évité", "--charset", "windows-1252", input=table)
    assert json.loads(result.stdout)["auroc"] == 1


def test_json_lines_with_long_rows_are_known_by_name(run: Runner, tmp_path: Path) -> None:
    rows = [{"text": "x" * 3_000_000, "label": label, "score": label} for label in (0, 1)]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert json.loads(run("evaluate", "t.jsonl").stdout)["auroc"] == 1


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("evaluate absent.csv", 1, "Cannot open absent.csv"),
        ("evaluate /proc/self/mem", 1, "Cannot read /proc/self/mem"),
        ("", 2, "Usage"),
        ("evalute t.csv", 2, '"evaluate"'),
        ("evaluate t.csv --cost-ration 10", 2, "--cost-ratio;"),
        ("evaluate t.csv --max-clases 10", 2, "--max-classes"),
        ("evaluate t.csv --port 1", 2, "no flag --port"),
        ("evaluate t.csv --cost-ratio", 2, "needs a value"),
        ("evaluate t.csv --cost-ratio 0", 2, "cutline: --cost-ratio must be above 0"),
        ("evaluate t.csv --assurance 0.9", 2, "--assurance needs --min-recall or --max-fpr"),
        ("evaluate t.csv --labels rival", 3, "0.1 is a chance, not a class"),
        ("evaluate t.csv --labels rival --classes .1,.2,.7,.9", 3, "--positive and --task binary;"),
        ("evaluate t.csv --min-specificity 0.9", 2, "--max-fpr, which is 1 minus"),
        ("evaluate t.csv --labels `top_k`", 3, 'the column "`top_k`"'),
        ("serve --prot 1", 2, "The nearest is --port"),
        ("evaluate t.csv --labels top_k", 3, '--labels names the column "top_k"'),
        ("evaluate t.csv --classes 1,-1", 3, "in labels is not among the classes, which"),
        ("evaluate t.csv --classes 1,-1", 3, "every class in --classes."),
        ("evaluate top_k", 1, "Cannot open top_k"),
        ("compare t.csv t.csv", 2, "Give each a name"),
        ("evaluate t.csv --labels outcome", 3, "outcome"),
        ("evaluate -", 3, "empty"),
        ("compare t.csv", 3, "--scores old,new"),
        ("evaluate t.csv --max-scores 3", 4, "--max-scores"),
    ],
)
def test_failures(run: Runner, arguments: str, status: int, words: str) -> None:
    result = run(*arguments.split())
    assert (result.returncode, result.stdout) == (status, b"")
    assert words in result.stderr.decode()


def test_a_flag_overrides_its_variable(run: Runner) -> None:
    variables = {"CUTLINE_MAX_SCORES": "3"}
    assert run("evaluate", "t.csv", env=variables).returncode == 4
    assert run("evaluate", "t.csv", "--max-scores", "4", env=variables).returncode == 0


def test_a_full_disk_is_a_failure(run: Runner) -> None:
    with Path("/dev/full").open("wb") as full:
        result = run("evaluate", "t.csv", stdout=full)
    assert (result.returncode, b"Cannot write" in result.stderr) == (1, True)


def test_errors_carry_no_control_codes(run: Runner) -> None:
    message = run("evaluate", input=b"label,score\n\x1b[2Jx,1\ny,0\n").stderr.decode()
    assert "\ufffd[2Jx" in message
    assert "\x1b" not in message


def test_a_terminal_gets_the_table(run: Runner) -> None:
    terminal, device = pty.openpty()
    run("evaluate", "t.csv", stdout=device, stderr=device)
    os.close(device)
    assert re.match(r"Call a row positive.*4 rows.*AUROC +0\.7500", read_to_end(terminal), re.S)


def test_a_terminal_sees_progress_which_is_then_erased(cutline: Path) -> None:
    terminal, device = pty.openpty()
    with subprocess.Popen(
        [cutline, "evaluate"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=device
    ) as process:
        os.close(device)
        assert process.stdin
        process.stdin.write(TABLE)
        for _ in range(600):
            process.stdin.write(b"0,0.1,0.2\n")
            process.stdin.flush()
            if select.select([terminal], [], [], 0.1)[0]:
                break
        assert json.loads(process.communicate()[0])["positives"] == 2
    assert re.fullmatch(r"\rReading: 0 MB.*\r +\r", read_to_end(terminal))


def test_help_and_version(run: Runner) -> None:
    assert re.fullmatch(rb"cutline \d+\.\d+\.\d+\n", run("--version").stdout)
    assert b"compare" in run("--help").stdout
    assert b"--scores OLD,NEW" in run("compare", "-h").stdout


@pytest.mark.parametrize("command", ["evaluate", "serve"])
def test_the_man_page_has_every_flag(run: Runner, command: str) -> None:
    flags = set(re.findall(r"^  (--[a-z-]+)", run(command, "--help").stdout.decode(), re.M))
    described = set(re.findall(r"--[a-z-]+", MAN_PAGE.read_text().replace("\\-", "-")))
    assert flags
    assert not flags - described
