"""The page with stored runs: the token, the trend, drift, and runs side by side."""

import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest
import requests
from selenium.webdriver.common.keys import Keys
from web_page import HOSTILE, Page, cells_of

TODAY = datetime.now(UTC).date()


def store(server: str, run: str, rows: str, **options: str) -> None:
    url = f"{server}/v1/runs/{quote(run, safe='')}/batches"
    requests.post(url, params=options, data=rows, timeout=60).raise_for_status()


def read(server: str, run: str, **options: Any) -> Any:
    reply = requests.get(f"{server}/v1/runs/{quote(run, safe='')}", params=options, timeout=60)
    assert reply.ok, reply.text
    return reply.json()


def scored(seed: int, gap: float, shift: float = 0) -> str:
    draw = random.Random(seed)
    rows = (f"{row % 2},{draw.gauss(shift + gap * (row % 2), 0.1):.3f}\n" for row in range(200))
    return "label,score\n" + "".join(rows)


@pytest.fixture(scope="module", autouse=True)
def runs(server: str) -> None:
    """Twenty days of a model that decays, which end before yesterday, and three epochs."""
    for age in range(2, 22):
        day = TODAY - timedelta(age)
        store(server, "live", scored(age, age / 100, 0.5 - age / 200), time=day.isoformat())
    for epoch, gap in enumerate((0.05, 0.3, 0.2), 1):
        store(server, f"resnet/epoch-{epoch}", scored(epoch, gap, 0.4))


def test_a_run_shows_its_trend_over_a_chosen_range(page: Page, server: str, tmp_path: Path) -> None:
    page["#run-table a[href$=live]"].click()
    page.wait_for("#charts", "20 steps")
    last = read(server, "live", step="1d", fields="auroc")["series"]["auroc"][-1]
    assert f"last {last:.4f}" in page.texts("#charts .series")[0]

    page.pick("#range", "the last 7 days")
    page.wait_for("#charts", f"from {TODAY - timedelta(7)}")
    assert page.cells() == cells_of(read(server, "live", **{"from": "now-7d/d"})["recommended"])
    assert page.run_python(tmp_path)["rows"] == page.run_curl(tmp_path)["rows"] == 1200

    page.pick("#range", "the last 24 hours")
    page.wait_for("#problem")
    page.pick("#range", "chosen dates")
    dates = [str(TODAY - timedelta(age)) for age in (10, 6)]
    page.script("[from.value, to.value] = arguments", *dates)
    page["#dates button"].click()
    page.wait_for("#charts", f"4 steps from {dates[0]}")
    page.pick("#step", "hour")
    page.wait_for("#charts", "96 steps")
    assert page.view() == {"run": "live", "from": dates[0], "to": dates[1], "step": "1h"}


def test_the_trend_follows_the_cut(page: Page, server: str) -> None:
    page.go(f"{server}/#run=live")
    page.wait_for("#charts")
    page.type("#threshold", 0.55)
    page.wait_for("#charts", "At threshold 0.55")
    series = read(server, "live", step="1d", threshold=0.55, fields="metrics.recall")["series"]
    assert f"last {series['metrics.recall'][-1]:.4f}" in page.texts("#charts .series")[1]


def test_a_run_shows_its_drift(page: Page, server: str) -> None:
    page.go(f"{server}/#run=live")
    page.wait_for("#charts")
    page["#reference"].send_keys("resnet/epoch-2", Keys.ENTER)
    page.wait_for("#charts", "Drift of the scores")
    series = read(server, "live", step="1d", reference="resnet/epoch-2", fields="drift.ks")
    assert f"last {series['series']['drift.ks'][-1]:.4f}" in page.texts("#charts .series")[2]
    assert page.texts("#charts .notice") == []

    page.type("#reference", "no such run" + Keys.ENTER)
    page.wait_for("#charts .notice", "no such run")
    assert page["#decision"].is_displayed()


def test_runs_with_a_shared_prefix_stand_side_by_side(page: Page, server: str) -> None:
    names = [f"resnet/epoch-{epoch}" for epoch in (1, 2, 3)]
    areas = [f"{read(server, name)['auroc']:.4f}" for name in names]
    page.wait_for("#runs")
    page["#prefix"].send_keys("resnet/", Keys.ENTER)
    page.wait_for("#run-table", "AUROC")
    assert page.view() == {"prefix": "resnet/"}
    assert page.texts("#run-table a") == names
    assert page.texts("#run-table td:nth-child(2)") == areas
    assert page.texts("#run-table td:nth-child(2) strong") == [max(areas)]

    page.emulate(360, 740)
    page.go(f"{server}/#run={names[0]}")
    page.wait_for("#run-table [aria-current]", names[0])
    assert page.texts("#run-table td:nth-child(2)") == areas
    assert page["#run-table td"].get_attribute("data-label") == "AUROC"
    assert page["#one-step"].is_displayed()
    assert page.sticking_out() == []


def test_a_runs_view_is_shared_by_its_address(page: Page, server: str) -> None:
    page.go(f"{server}/#run=live")
    page.wait_for("#charts")
    page.pick("#range", "the last 7 days")
    page.wait_for("#charts", f"from {TODAY - timedelta(7)}")
    page["#histogram"].send_keys(Keys.PAGE_UP)
    page.wait_for_report()
    shown = page.cells(), page.value("#ratio"), page.texts("#charts")
    page.go(page.browser.current_url)
    page.wait_for("#charts", "steps")
    assert (page.cells(), page.value("#ratio"), page.texts("#charts")) == shown
    assert page.value("#range") == "now-7d/d"


def test_a_runs_models_are_compared(page: Page, server: str, tmp_path: Path) -> None:
    rows = '{"labels": [0, 0, 1, 1], "scores": {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]}}'
    store(server, "two", rows)
    page.go(f"{server}/#run=two")
    page.wait_for("#problem")
    page.evaluate(compare=True)
    page.wait_for("#report", "old minus new")
    assert page.run_python(tmp_path)["pairs"] == page.run_curl(tmp_path)["pairs"]


def test_the_token_is_asked_for_and_never_shown(
    page: Page, start_server: Callable[..., str], tmp_path: Path
) -> None:
    token = "open-sesame-0123456789"
    server = start_server("--token", token)
    names = [f"{HOSTILE}?#%&+", *(f"epoch-{epoch:03}" for epoch in range(100))]
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        for name in names:
            url = f"{server}/v1/runs/{quote(name, safe='')}/batches/0"
            session.put(url, data="label,score\n0,0.2\n1,0.7\n").raise_for_status()

    page.go(server)
    page.wait_for("#sign-in")
    page["#token"].send_keys("wrong", Keys.ENTER)
    page.wait_for("#problem", "token")
    page["#token"].send_keys(token, Keys.ENTER)
    page.wait_for("#runs")
    page["#more-runs"].click()
    page.wait(lambda: page.texts("#run-table a") == names)
    assert not page["#more-runs"].is_displayed()

    page["#run-table a"].click()
    page.wait_for("#tp", "1")
    assert token not in page.browser.page_source
    assert page.run_curl(tmp_path, CUTLINE_TOKEN=token)["batches"] == 1
    assert page.run_python(tmp_path, CUTLINE_TOKEN=token)["batches"] == 1

    page.unfold("setup")
    page.type("#options", f"token={token}")
    page.evaluate()
    page.wait_for("#problem", "no option")
    assert page.view() == {"run": names[0]}

    page.browser.refresh()
    page.wait_for("#sign-in")
    page["#token"].send_keys(token, Keys.ENTER)
    page.wait_for("#tp", "1")
