"""Drives the page in headless Chromium, and holds what it shows against the JSON report."""

import gzip
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest
import requests
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "server" / "web" / "example.csv"
HOSTILE = "<img src=x onerror=alert(1)>"
PATIENTS = "outcome;old;new\n" + "".join(
    f"{'Poor' if row % 3 == 0 else 'Good'};{row * 7 % 11};{row % 5 + 3 * (row % 3 == 0)}\n"
    for row in range(60)
)


class Page:
    def __init__(self, browser: webdriver.Chrome) -> None:
        self.browser = browser

    def __getitem__(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def script(self, source: str, *arguments: object) -> Any:
        return self.browser.execute_script(source, *arguments)

    def texts(self, selector: str) -> list[str]:
        source = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return list(self.script(source, selector))

    def wait(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.browser, 60, poll_frequency=0.02).until(lambda _: condition())

    def wait_for(self, selector: str, text: str = "") -> None:
        """Until it shows, and no request is under way."""
        source = """
            const found = document.querySelector(arguments[0]);
            return document.getElementById("busy").hidden && found?.checkVisibility()
                && found.textContent.includes(arguments[1])"""
        self.wait(lambda: self.script(source, selector, text))

    def load_example(self) -> None:
        self["#example"].click()
        self.wait_for("#explorer")

    def choose_file(self, path: Path, content: str | bytes) -> None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self["#file"].send_keys(str(path))
        self.wait_for("#source-name", path.name)

    def set_roles(self, **roles: str) -> None:
        for column, role in roles.items():
            Select(self[f"select[aria-label='{column}']"]).select_by_visible_text(role)

    def type_ratio(self, ratio: float) -> None:
        self["#ratio"].send_keys(Keys.CONTROL, "a", Keys.NULL, repr(ratio))

    def uploads(self) -> int:
        names = self.script("return performance.getEntriesByType('resource').map((e) => e.name)")
        return sum("/v1/evaluate" in name for name in names)

    def marker(self, plot: str) -> tuple[float, float]:
        """Where it is on the screen, as a share of the frame."""
        frame, dot = self[f"#curves .{plot} .frame"].rect, self[f"#curves .{plot} .cut"].rect
        x = dot["x"] + dot["width"] / 2 - frame["x"]
        y = dot["y"] + dot["height"] / 2 - frame["y"]
        return x / frame["width"], 1 - y / frame["height"]

    def run_command(self, folder: Path, **variables: str) -> Any:
        command, environment = self.texts("#command")[0], os.environ | variables
        return json.loads(
            subprocess.check_output(["bash", "-c", command], cwd=folder, env=environment)
        )


@pytest.fixture
def page(browser: webdriver.Chrome, server: str) -> Iterator[Page]:
    """The page, which must raise no error and break no rule of its security policy."""
    browser.get(server)
    yield Page(browser)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    log = browser.execute("getLog", {"type": "browser"})["value"]
    assert [entry for entry in log if entry["source"] != "network"] == []


def example_report(server: str, **options: float) -> Any:
    url = f"{server}/v1/evaluate"
    return requests.post(url, params=options, data=EXAMPLE.read_bytes(), timeout=60).json()


def test_curl_gets_a_usage_text_whose_commands_work(server: str, tmp_path: Path) -> None:
    usage = requests.get(server, timeout=60)
    assert usage.headers["Content-Type"].startswith("text/plain")
    commands = [line for line in usage.text.splitlines() if line.startswith("  curl")]
    script = "\n".join(f"{command} --fail --silent" for command in commands)
    output = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"URL": server}, text=True
    )
    assert '"auroc":0.75' in output.replace(" ", "")
    assert (tmp_path / "pr.svg").read_text().startswith("<svg")


@pytest.mark.parametrize("path", ["/", "/v1/evaluate?format=html", "/v1/evaluate?format=svg"])
def test_markup_comes_with_a_strict_policy(server: str, path: str) -> None:
    method, body = ("GET", None) if path == "/" else ("POST", EXAMPLE.read_bytes())
    headers = {"Accept": "text/html"}
    reply = requests.request(method, server + path, data=body, headers=headers, timeout=60)
    rules = dict(
        rule.split(None, 1) for rule in reply.headers["Content-Security-Policy"].split(";")
    )
    assert reply.ok
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert rules.get("script-src") == ("'self'" if path == "/" else None)


def test_the_example_is_what_its_generator_makes() -> None:
    generator = ROOT / "tests" / "output" / "make_example.py"
    assert subprocess.check_output([sys.executable, generator]) == EXAMPLE.read_bytes()


def test_the_slider_agrees_with_the_server_without_asking_it(page: Page, server: str) -> None:
    page.load_example()
    break_evens = example_report(server)["curves"]["cost"]["min_cost_ratio"][1::6]
    for ratio in (0.1, 1, 10, 250, *break_evens):
        page.type_ratio(ratio)
        cut = example_report(server, cost_ratio=ratio)["recommended"]
        for name in ("threshold", "tp", "fp", "fn", "tn"):
            assert float(page[f"#{name}"].text.replace(",", "")) == cut[name], (ratio, name)
        assert page.marker("roc") == pytest.approx((cut["fpr"], cut["recall"]), abs=0.005)
        assert page.marker("pr") == pytest.approx((cut["recall"], cut["precision"]), abs=0.005)
    assert page.uploads() == 1


def test_the_moved_tangent_is_the_one_the_server_draws(page: Page, server: str) -> None:
    page.load_example()
    page.type_ratio(30)
    url = f"{server}/v1/evaluate?cost_ratio=30&format=svg"
    svg = requests.post(url, data=EXAMPLE.read_bytes(), timeout=60).text
    moved, drawn = page.script(
        """return [document, new DOMParser().parseFromString(arguments[0], "image/svg+xml")].map(
               (root) => root.querySelector(".tangent").getAttribute("transform")
                             .match(/-?[\\d.]+/g).map(Number))""",
        svg,
    )
    assert moved == pytest.approx(drawn, abs=0.01)
    assert all(f">{text}<" in svg for text in page.texts("#curves .roc :is(.slope, .threshold)"))


def test_it_works_by_keyboard(page: Page, server: str) -> None:
    def tab_to(name: str) -> None:
        for _ in range(30):
            webdriver.ActionChains(page.browser).send_keys(Keys.TAB).perform()
            if page.browser.switch_to.active_element == page[name]:
                return
        pytest.fail(f"Tab never reaches {name}.")

    tab_to("#example")
    page.browser.switch_to.active_element.send_keys(Keys.ENTER)
    page.wait_for("#explorer")
    tab_to("#slider")
    page.browser.switch_to.active_element.send_keys(Keys.ARROW_RIGHT * 20)
    assert page["#ratio"].get_property("value") == "10"
    wanted = example_report(server, cost_ratio=10)["recommended"]["threshold"]
    assert float(page["#threshold"].text) == wanted


def test_columns_and_the_positive_class_are_picked(page: Page, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "it's $HOME.csv", PATIENTS)
    page.wait_for("#problem", "outcome")
    page.set_roles(outcome="labels", new="scores")
    page["#evaluate"].click()
    page.wait_for("#problem", "Poor")
    assert page.script("return [...classes.options].map((o) => o.value)") == ["Poor", "Good"]

    page["#positive"].send_keys("Poor", Keys.ENTER)
    page.wait_for("#explorer")
    page.type_ratio(4)
    cut = page.run_command(tmp_path)["recommended"]
    assert (cut["cost_ratio"], cut["threshold"]) == (4, float(page["#threshold"].text))

    page.set_roles(old="scores")
    page["#compare"].click()
    page["#evaluate"].click()
    page.wait_for("#report", "old minus new")
    assert [model["name"] for model in page.run_command(tmp_path)["models"]] == ["old", "new"]


@pytest.mark.parametrize(
    "content",
    [
        ",sick,risk\n0,yes,0.9\n1,no,0.2\n",
        '\ufeffWard 7\r\n\r\n"";"sick";"risk"\r\n"1";"yes";0,9\r\n"2";"no";0,2\r\n',
        '"sick"\t"risk"\n"1"\t"yes"\t0.9\n"2"\t"no"\t0.2\n',
        '{"sick": ["yes", "no"], "risk": [0.9, 0.2]}',
        '[{"sick": "yes", "risk": 0.9}, {"sick": "no", "risk": 0.2}]',
        '{"sick": "yes", "risk": 0.9}\n{"sick": "no", "risk": 0.2}\n',
    ],
)
def test_columns_are_offered_for_files_as_they_are_saved(
    page: Page, content: str, tmp_path: Path
) -> None:
    page.choose_file(tmp_path / "ward", content)
    page.wait_for("#problem")
    assert page.texts(".column :is(.name, .sample)")[:3] == ["sick", "yes, no", "risk"]
    page.set_roles(sick="labels", risk="scores")
    page["#evaluate"].click()
    page.wait_for("#threshold", "0.9")


def test_the_report_fills_in_columns_that_a_glance_cannot(page: Page, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "example.csv.gz", gzip.compress(EXAMPLE.read_bytes()))
    page.wait_for("#explorer")
    page.set_roles(channel="groups")
    page["#evaluate"].click()
    page.wait_for("#curves", "wallet")
    assert len(page.run_command(tmp_path)["groups"]) == 3


@pytest.mark.parametrize("gesture", ["drop", "paste"])
def test_a_file_is_dropped_or_rows_are_pasted(page: Page, gesture: str, tmp_path: Path) -> None:
    rows = "label\tscore\n0\t0.1\n0\t0.4\n1\t0.35\n1\t0.8\n"
    (tmp_path / "rows.tsv").write_text(rows)
    page.script(
        """const [gesture, rows] = arguments, data = new DataTransfer();
           if (gesture === "drop") data.items.add(new File([rows], "rows.tsv"));
           else data.setData("text/plain", rows);
           document.body.dispatchEvent(gesture === "drop"
               ? new DragEvent("drop", {dataTransfer: data, bubbles: true})
               : new ClipboardEvent("paste", {clipboardData: data, bubbles: true}));""",
        gesture,
        rows,
    )
    page.wait_for("#threshold", "0.8")
    assert page.run_command(tmp_path)["auroc"] == 0.75


def test_upload_progress_shows(page: Page, tmp_path: Path) -> None:
    page.script(
        """window.stages = [];
           new MutationObserver(() => busy.hidden || stages.push(stage.textContent))
               .observe(stage, {childList: true})"""
    )
    page.choose_file(tmp_path / "long.csv", "label,score\n" + "0,0.25\n1,0.75\n" * 100_000)
    page.wait_for("#explorer")
    stages = page.script("return stages")
    assert (stages[0], stages[-1]) == ("Uploading, 0%", "Evaluating")


def test_the_download_is_at_the_sliders_ratio(page: Page, server: str, tmp_path: Path) -> None:
    behavior = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
    page.load_example()
    page.type_ratio(10)
    assert page["#stale"].is_displayed()
    page["#download"].click()
    url = f"{server}/v1/evaluate?cost_ratio=10&format=html"
    wanted = requests.post(url, data=EXAMPLE.read_bytes(), timeout=60).content
    saved = tmp_path / "example-report.html"
    page.wait(lambda: saved.exists() and saved.read_bytes() == wanted)
    assert not page["#stale"].is_displayed()


def test_the_command_is_copied(page: Page, tmp_path: Path) -> None:
    page.load_example()
    page["#copy"].click()
    page["#options"].send_keys(Keys.CONTROL, "v")
    assert page["#options"].get_property("value") == page.texts("#command")[0]
    assert page.run_command(tmp_path)["rows"] == 3000


def test_names_stay_text(page: Page, tmp_path: Path) -> None:
    rows = f"label,score,{HOSTILE}\n{HOSTILE},0.9,a\nb,0.2,{HOSTILE}\n"
    page.choose_file(tmp_path / f"{HOSTILE}.csv", rows)
    page.wait_for("#problem", HOSTILE)
    page["#positive"].send_keys(HOSTILE, Keys.ENTER)
    page.wait_for("#positive-class", HOSTILE)
    assert page.texts("main img") == []
    assert page.run_command(tmp_path)["positive"] == HOSTILE


def test_it_asks_for_the_token_then_lists_and_opens_runs(
    page: Page, start_server: Callable[..., str], tmp_path: Path
) -> None:
    token = "open-sesame-0123456789"
    server = start_server("--token", token)
    names = [f"{HOSTILE}?#%", *(f"epoch-{epoch:03}" for epoch in range(100))]
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        for name in names:
            url = f"{server}/v1/runs/{quote(name, safe='')}/batches/0"
            session.put(url, data="label,score\n0,0.2\n1,0.7\n").raise_for_status()

    page.browser.get(server)
    page.wait_for("#sign-in")
    page["#token"].send_keys("wrong", Keys.ENTER)
    page.wait_for("#problem", "token")
    page["#token"].send_keys(token, Keys.ENTER)
    page.wait_for("#runs")
    page["#runs summary"].click()
    page["#more-runs"].click()
    page.wait(lambda: page.texts("#run-rows button") == names)
    assert not page["#more-runs"].is_displayed()

    page["#run-rows button"].click()
    page.wait_for("#threshold", "0.7")
    assert token not in page.browser.page_source
    assert page.run_command(tmp_path, CUTLINE_TOKEN=token)["batches"] == 1


def test_it_fits_a_phone_and_follows_dark_mode(page: Page) -> None:
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    dark = {"name": "prefers-color-scheme", "value": "dark"}
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [dark]})
    page.load_example()
    assert page.script("return document.documentElement.scrollWidth") <= phone["width"]
    background, ink = page.script(
        """return [getComputedStyle(document.body).backgroundColor,
                   getComputedStyle(document.querySelector(".plot text")).color]
               .map((colour) => Math.max(...colour.match(/\\d+/g)))"""
    )
    assert background < 50
    assert ink > 200


def test_long_names_fit_their_plots(page: Page, tmp_path: Path) -> None:
    names = ["W" * 80, "очень длинное название класса " * 3, "非常に長い名前" * 9, "m" * 25, "i"]
    rows = {
        "labels": names * 2,
        "scores": [[0.6 if row % 5 == k else 0.1 for k in range(5)] for row in range(10)],
        "classes": names,
    }
    page.choose_file(tmp_path / "names.json", json.dumps(rows))
    page.wait_for("#report .confusion")
    clashes = page.script(
        """return [...document.querySelectorAll(".plot text")].filter((text) => {
               const box = text.getBoundingClientRect();
               const sheet = text.closest(".plot").getBoundingClientRect();
               const value = text.matches(".name") && text.nextElementSibling;
               const right = value?.textContent ? value.getBoundingClientRect().left : sheet.right;
               return box.width && (box.left < sheet.left || box.right > right
                                    || box.bottom > sheet.bottom);
           }).map((text) => text.textContent)"""
    )
    assert clashes == []
