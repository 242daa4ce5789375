"""The page with a file: reading it, the controls, the address, the calls and the layout."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from web_page import EXAMPLE, HOSTILE, Page, cells_of, report_of

PATIENTS = "outcome;old;new\n" + "".join(
    f"{'Poor' if row % 3 == 0 else 'Good'};{row * 7 % 11};{row % 5 + 3 * (row % 3 == 0)}\n"
    for row in range(60)
)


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
    generator = EXAMPLE.parents[2] / "tests" / "output" / "make_example.py"
    assert subprocess.check_output([sys.executable, generator]) == EXAMPLE.read_bytes()


def test_it_loads_nothing_from_elsewhere(page: Page, server: str) -> None:
    page.load_example()
    names = page.script("return performance.getEntriesByType('resource').map((e) => e.name)")
    assert any("/v1/evaluate" in name for name in names)
    assert [name for name in names if not name.startswith(server + "/")] == []


@pytest.mark.parametrize("screen", [(1280, 720), (360, 740)])
def test_the_form_folds_away_and_the_decision_leads(page: Page, screen: tuple[int, int]) -> None:
    page.emulate(*screen)
    page.load_example()
    assert not page["#setup"].is_displayed()
    for part in ("#threshold", "#answer dl", "#saving", "#histogram .frame"):
        assert page.in_first_screen(part), part


def test_a_verdict_stands_above_the_decision(page: Page, server: str) -> None:
    page.go(f"{server}/#example=1&require=auroc>=0.999")
    page.wait_for(".verdict.failed")
    assert page[".verdict"].rect["y"] < page["#decision"].rect["y"]
    assert page.in_first_screen("#threshold")


def test_columns_the_positive_class_and_models_are_picked(page: Page, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "it's $HOME.csv", PATIENTS)
    page.wait_for("#problem", "outcome")
    page.set_roles(outcome="labels", new="scores")
    page.evaluate()
    page.wait_for("#problem", "Poor")
    assert page.script("return [...classes.options].map((o) => o.value)") == ["Poor", "Good"]

    page.evaluate(positive="Poor", cost_ratio=4)
    cut = page.run_curl(tmp_path)["recommended"]
    assert (cut["cost_ratio"], cells_of(cut)) == (4, page.cells())

    page.set_roles(old="scores")
    page.evaluate(compare=True, baseline="old")
    page.wait_for("#report", "new minus old")
    compared = page.run_curl(tmp_path)
    assert [model["name"] for model in compared["models"]] == ["old", "new"]
    assert page.run_python(tmp_path)["pairs"] == compared["pairs"]


@pytest.mark.parametrize(
    ("controls", "options"),
    [
        ({"min_recall": 0.9}, {"min_recall": "0.9"}),
        (
            {"objective": "highest recall", "min_precision": 0.8},
            {"objective": "recall", "min_precision": "0.8"},
        ),
        (
            {"cost_ratio": 3, "miss_cost": 200, "false_alarm_cost": 7},
            {"miss_cost": "200", "false_alarm_cost": "7"},
        ),
        ({"prevalence": 0.5, "confidence": "99%"}, {"prevalence": "0.5", "confidence": "0.99"}),
    ],
)
def test_controls_stand_for_options(
    page: Page, server: str, controls: dict[str, object], options: dict[str, str]
) -> None:
    page.load_example()
    page.evaluate(**controls)
    assert page.view() == {"example": "1"} | options
    wanted = report_of(server, None, **options)["recommended"]
    assert page.cells() == pytest.approx(cells_of(wanted), abs=0.005)
    assert page.number("#cost") == pytest.approx(wanted["cost"], abs=0.005)


def test_groups_are_chosen_and_narrowed(page: Page, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "example.csv.gz", gzip.compress(EXAMPLE.read_bytes()))
    page.wait_for("#decision")
    page.set_roles(channel="groups")  # which only the report could tell of a packed file
    page.evaluate()
    page.wait_for("#report .roc", "wallet")
    assert len(page.run_curl(tmp_path)["groups"]) == 3

    page.unfold("setup")
    page[".slice [type=checkbox]"].send_keys(Keys.SPACE)
    page.type(".slice [list]", "wallet")
    page.evaluate()
    assert sum(page.cells().values()) == EXAMPLE.read_text().count("wallet")
    assert "groups" not in page.run_curl(tmp_path)


def test_a_column_that_the_server_chose_is_turned_off(page: Page, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "weighed.csv", 'label,"a, b",score,weights\n0,1,0.2,5\n1,7,0.7,3\n')
    page.wait_for("#tp", "3")
    page.set_roles(weights="\N{EN DASH}")
    page.evaluate()
    assert page.cells()["tp"] == 1
    page.set_roles(**{"a, b": "weights"})
    page.evaluate()
    assert page.cells()["tp"] == page.run_python(tmp_path)["recommended"]["tp"] == 7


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
    page.evaluate()
    assert page.cells() == {"tp": 1, "fp": 0, "fn": 0, "tn": 1}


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
    page.wait_for("#tn", "2")
    assert page.run_curl(tmp_path)["auroc"] == page.run_python(tmp_path)["auroc"] == 0.75


def test_back_and_forward_pass_through_the_views(page: Page, server: str, tmp_path: Path) -> None:
    page.choose_file(tmp_path / "mine.csv", EXAMPLE.read_bytes())
    page.wait_for("#decision")
    first = page.cells()
    page.evaluate(min_recall=0.9)
    second = page.cells()
    assert first != second

    page.browser.back()
    page.wait(lambda: page.cells() == first)
    assert page.value("[name=min_recall]") == ""
    page.browser.back()
    page.wait_for("#drop")
    assert not page["#result"].is_displayed()
    page.browser.forward()
    page.wait_for("#decision")
    page.browser.forward()
    page.wait(lambda: page.cells() == second)
    assert page.browser.current_url == f"{server}/#file=mine.csv&min_recall=0.9"


def test_a_reload_asks_for_the_file_and_keeps_its_view(
    page: Page, server: str, tmp_path: Path
) -> None:
    page.go(f"{server}/#file=mine.csv&groups=channel&confidence=0.97&beta=2&cost_ratio=5")
    page.wait_for("#problem", "mine.csv")
    page.choose_file(tmp_path / "mine.csv", EXAMPLE.read_bytes())
    page.wait_for("#ratio", "5")
    assert page.value("select[aria-label=channel]") == "groups"
    assert page.value("#options") == "confidence=0.97&beta=2"
    before = page.view()
    page.evaluate()
    assert page.view() == before | {"labels": "label", "scores": "score"}


def test_a_large_upload_shows_progress_and_is_not_repeated_unasked(
    page: Page, tmp_path: Path
) -> None:
    page.script(
        """window.stages = [];
           new MutationObserver(() => stages.push([stage.textContent, progress.position]))
               .observe(stage, {childList: true})"""
    )
    page.browser.set_network_conditions(latency=0, throughput=500_000)
    try:
        page.offer_file(tmp_path / "long.csv", "label,score\n" + "0,0.25\n1,0.75\n" * 100_000)
        page.wait(page["#cancel"].is_displayed)
        page["#cancel"].click()
        page.wait_for("#settings")
        page.evaluate()
    finally:
        page.browser.delete_network_conditions()
    stages = page.script("return stages")
    assert (stages[0][0], stages[-1][0]) == ("Uploading, 0.0 of 1.4 MB", "Evaluating")
    assert any(0.2 < share < 0.8 for _, share in stages)

    page.type("#ratio", 7)
    page.wait(lambda: "cost_ratio" in page.view())
    assert page.script("return stages") == stages
    page["#update"].click()
    page.wait_for_report()
    assert not page["#stale"].is_displayed()


def test_the_download_is_at_the_sliders_ratio(page: Page, tmp_path: Path) -> None:
    behavior = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
    page.load_example()
    page.unfold("take")
    page.type("#ratio", 17)
    page["#download"].click()
    saved = tmp_path / "example-report.html"
    page.wait(lambda: saved.exists() and saved.read_text().endswith("</html>\n"))
    assert "a miss costs 17 false alarms" in saved.read_text()
    assert "from <bdi>example.csv</bdi>" in saved.read_text()


def test_the_call_is_copied_as_curl_and_as_python(page: Page, server: str, tmp_path: Path) -> None:
    page.go(f"{server}/#example=1&cost_ratio=2.5&groups=channel&cut=0.25")
    page.wait_for("#decision")
    page.script("document.body.appendChild(document.createElement('textarea')).id = 'pad'")
    page.unfold("take")
    for language in ("curl", "python"):
        page[f"#copy-{language}"].click()
        page["#pad"].send_keys(Keys.CONTROL, "a", "v")
        assert page.value("#pad") == page.texts(f"#{language}")[0]
    for report in (page.run_curl(tmp_path), page.run_python(tmp_path)):
        assert (report["recommended"]["cost_ratio"], len(report["groups"])) == (2.5, 3)
        assert cells_of(report["points"][0]) == page.cells()


def test_names_stay_text(page: Page, tmp_path: Path) -> None:
    rows = f"label,score,{HOSTILE}\n{HOSTILE},0.9,a\nb,0.2,{HOSTILE}\n"
    page.choose_file(tmp_path / f"\"{HOSTILE}'.csv", rows)
    page.wait_for("#problem", HOSTILE)
    page.set_roles(label="labels", score="scores", **{HOSTILE: "groups"})
    page.evaluate(positive=HOSTILE)
    page.wait_for("#positive-class", HOSTILE)
    assert len(page.texts("img")) == 1  # the icon
    assert page.run_curl(tmp_path)["positive"] == page.run_python(tmp_path)["positive"] == HOSTILE


def test_it_works_by_keyboard(page: Page, server: str) -> None:
    def press_on(selector: str, *keys: str) -> None:
        for _ in range(80):
            if page.browser.switch_to.active_element == page[selector]:
                webdriver.ActionChains(page.browser).send_keys(*keys).perform()
                return
            webdriver.ActionChains(page.browser).send_keys(Keys.TAB).perform()
        pytest.fail(f"Tab never reaches {selector}.")

    press_on("#example", Keys.ENTER)
    page.wait_for("#decision")
    assert page.browser.switch_to.active_element == page["#result"]
    press_on("#histogram", Keys.HOME)
    assert page.cells()["fn"] == 0
    press_on("#histogram", Keys.END)
    assert page.cells()["tp"] == 0
    press_on("#histogram", Keys.PAGE_DOWN, Keys.PAGE_DOWN, Keys.ARROW_RIGHT)
    assert page.cells() == cells_of(
        report_of(server, threshold=page.value("#threshold"))["metrics"]
    )
    press_on("#slider", Keys.HOME, Keys.ARROW_RIGHT * 80)
    assert page.cells() == cells_of(report_of(server, cost_ratio=10)["recommended"])

    press_on("#setup-button", Keys.ENTER)
    press_on("[name=min_recall]", "1", Keys.ENTER)
    page.wait(lambda: page.cells()["fn"] == 0)
    assert not page["#setup"].is_displayed()


@pytest.mark.parametrize("panel", ["result", "setup", "take"])
def test_it_fits_a_phone(page: Page, server: str, panel: str) -> None:
    page.emulate(360, 740)
    page.go(f"{server}/#example=1&groups=channel&confidence=0.95&cut=0.123456789012345")
    page.wait_for("#decision")
    page.unfold(panel)
    assert page.sticking_out() == []


def test_it_follows_dark_mode(page: Page) -> None:
    page.emulate(1100, 800, "dark")
    page.load_example()
    background, *inks = page.script(
        """const style = (selector) => getComputedStyle(document.querySelector(selector));
           return [style("body").backgroundColor, style(".plot text").color, style("#ratio").color]
               .map((colour) => Math.max(...colour.match(/\\d+/g)))"""
    )
    assert background < 50
    assert min(inks) > 200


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
