"""The page's cut and cost ratio, each of which follows the other."""

import math
import random
from pathlib import Path
from typing import Any

import pytest
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys
from web_page import Page, cells_of, report_of

Rows = list[tuple[int, float, float]]


def rare_rows(lower: bool = False) -> Rows:
    """Label, score and amount. One in 500 is positive, and most scores crowd near 0."""
    draw = random.Random(20)
    labels = [int(row % 500 == 0) for row in range(30_000)]
    scores = [1 / (1 + math.exp(-draw.gauss(7 * label - 7, 2))) for label in labels]
    return [
        (label, -score if lower else score, draw.randint(1, 40) / 4)
        for label, score in zip(labels, scores, strict=True)
    ]


def as_csv(rows: Rows, third: str = "amount") -> str:
    return f"label,score,{third}\n" + "".join("{},{!r},{}\n".format(*row) for row in rows)


def drag(page: Page, start: float, end: float, pointer: str = "mouse") -> None:
    """Between two shares of the histogram's width."""
    frame = page["#histogram .frame"].rect
    x = [round(frame["x"] + share * frame["width"]) for share in (start, (start + end) / 2, end)]
    y = round(frame["y"] + frame["height"] / 2)
    actions = ActionBuilder(page.browser, mouse=PointerInput(pointer, pointer), duration=20)
    moves = actions.pointer_action.move_to_location(x[0], y).pointer_down()
    moves.move_to_location(x[1], y).move_to_location(x[2], y).pointer_up()
    actions.perform()


def marks(page: Page, selector: str) -> dict[str, Any]:
    """For each plot, the middle of its last such mark as shares of its frame."""
    source = """
        return Object.fromEntries([...document.querySelectorAll(arguments[0])].map((mark) => {
            const plot = mark.closest(".plot"), box = mark.getBBox();
            const frame = plot.querySelector(".frame").getBBox();
            return [plot.classList[1], [(box.x + box.width / 2 - frame.x) / frame.width,
                                        1 - (box.y + box.height / 2 - frame.y) / frame.height]];
        }))"""
    return dict(page.script(source, selector))


def test_the_ratio_moves_the_cut_with_no_request(page: Page, server: str) -> None:
    page.load_example()
    page.script("XMLHttpRequest.prototype.send = () => {}")
    break_evens = report_of(server)["curves"]["cost"]["min_cost_ratio"][1::6]
    for ratio in (0.1, 1, 10, 250, *break_evens):
        page.type("#ratio", repr(ratio))
        report = report_of(server, cost_ratio=ratio)
        cut = report["recommended"]
        assert page.number("#threshold") == cut["deploy_threshold"]
        assert page.cells() == cells_of(cut)
        assert page.number("#cost") == pytest.approx(cut["cost"], abs=0.0051)
        if saving := report["metrics"]["cost"] - cut["cost"]:
            said = page["#saving"].text.split()[2].replace(",", "")
            assert float(said) == pytest.approx(saving, abs=0.0051)


@pytest.mark.parametrize("options", ["", "&x_scale=log"])
def test_every_plot_follows(page: Page, server: str, options: str, tmp_path: Path) -> None:
    page.go(f"{server}/#file=rare.csv{options}")
    page.choose_file(tmp_path / "rare.csv", as_csv(rare_rows()))
    page.wait_for("#decision")
    before = marks(page, ".chosen")
    assert len(before) == len(page.texts("#result .plot"))

    page.type("#ratio", 100)
    page.wait_for_report()
    moved, drawn = marks(page, ".chosen"), marks(page, ".cut")
    assert all(moved[name] != before[name] for name in before)
    assert drawn.keys() >= {"histogram", "thresholds", "roc", "pr", "gains"}
    for name in drawn.keys() - {"cost"}:  # whose dot is on a score, and not the threshold to deploy
        assert moved[name] == pytest.approx(drawn[name], abs=0.002), name
    assert "ratio 100" in page.texts(".plot.cost")[0]


@pytest.mark.parametrize(("lower", "weighted"), [(False, False), (True, False), (False, True)])
def test_a_dragged_cut_has_exact_counts(
    page: Page, server: str, lower: bool, weighted: bool, tmp_path: Path
) -> None:
    rows = rare_rows(lower)
    page.go(f"{server}/#file=rare.csv" + "&direction=lower" * lower)
    page.choose_file(tmp_path / "rare.csv", as_csv(rows, "weights" if weighted else "amount"))
    page.wait_for("#decision")
    page.script("XMLHttpRequest.prototype.send = () => {}")
    seen = set()
    for share in (0.15, 0.4, 0.65, 0.8, 0.95):
        drag(page, 0.5, share)
        threshold = page.number("#threshold")
        counted = dict.fromkeys(("tn", "fp", "fn", "tp"), 0.0)
        for label, score, weight in rows:
            called = score <= threshold if lower else score >= threshold
            counted[list(counted)[2 * label + called]] += weight if weighted else 1
        assert page.cells() == counted
        assert marks(page, ".chosen")["histogram"][0] == pytest.approx(share, abs=0.02)
        seen.add(threshold)
    assert len(seen) == 5


def test_the_cut_moves_the_ratio(page: Page, server: str) -> None:
    page.load_example()
    corners = report_of(server)["curves"]["cost"]
    errors = list(zip(corners["fp"], corners["fn"], strict=True))
    page["#histogram"].send_keys(Keys.HOME)
    ratios, kinds = [], set()
    for _ in range(45):
        page["#histogram"].send_keys(Keys.ARROW_RIGHT * 6)
        cells, ratio = page.cells(), page.number("#ratio")
        ratios.append(ratio)
        kinds.add(page["#heading"].text)
        if (cells["fp"], cells["fn"]) in errors:
            assert cells == cells_of(report_of(server, cost_ratio=ratio)["recommended"])
            assert page["#heading"].text == "Threshold to deploy"
        else:
            called = cells["fp"] - cells["fn"]
            after = sum(fp - fn < called for fp, fn in errors)
            if 0 < after < len(errors):
                assert ratio == pytest.approx(corners["min_cost_ratio"][after], rel=0.005)
    assert kinds == {"Threshold to deploy", "Your threshold"}
    assert ratios[0] > 100 * ratios[-1]


def test_a_finger_drags_the_cut_and_the_address_keeps_it(page: Page, server: str) -> None:
    page.emulate(360, 900)
    page.load_example()
    first = page.cells()
    drag(page, 0.6, 0.2, "touch")
    assert marks(page, ".chosen")["histogram"][0] == pytest.approx(0.2, abs=0.02)
    cells, ratio = page.cells(), page.value("#ratio")
    page.wait_for_report()
    page.browser.refresh()
    page.wait_for("#decision")
    assert (page.cells(), page.value("#ratio")) == (cells, ratio)
    page.browser.back()
    page.wait(lambda: page.cells() == first)


def test_a_typed_threshold_is_counted_by_the_server(page: Page, server: str) -> None:
    page.load_example()
    page.type("#threshold", 0.123456)
    page.wait_for_report()
    assert page.cells() == cells_of(report_of(server, threshold=0.123456)["metrics"])
    assert (page["#heading"].text, page.value("#ratio")) == ("Your threshold", "1")
    page["#use-best"].click()
    assert page.cells() == cells_of(report_of(server)["recommended"])


def test_a_floor_holds_as_the_ratio_moves(page: Page, server: str) -> None:
    page.go(f"{server}/#example=1&min_recall=0.8")
    page.wait_for("#decision")
    for ratio in (0.5, 60):
        page.type("#ratio", ratio)
        page.wait_for_report()
        wanted = report_of(server, min_recall=0.8, cost_ratio=ratio)["recommended"]
        assert page.cells() == cells_of(wanted)


def test_a_dragged_cut_is_costed_in_money(page: Page, tmp_path: Path) -> None:
    rows = rare_rows()
    page.choose_file(tmp_path / "rare.csv", as_csv(rows))
    page.set_roles(amount="cost of a miss")
    page.evaluate(false_alarm_cost=2)
    assert not page["#slider"].is_displayed()
    drag(page, 0.5, 0.7)
    page.wait_for_report()
    cut = page.number("#threshold")
    missed = sum(amount for label, score, amount in rows if label and score < cut)
    assert page.number("#cost") == missed + 2 * page.cells()["fp"]


def test_saturated_logits_are_cut_in_log_odds(page: Page, server: str, tmp_path: Path) -> None:
    page.go(f"{server}/#file=logits.csv&transform=sigmoid")
    page.choose_file(tmp_path / "logits.csv", "label,score\n0,-3\n0,50\n1,60\n1,70\n")
    page.wait_for("#threshold", "logit 60")
    assert page.cells() == {"tp": 2, "fp": 0, "fn": 0, "tn": 2}
