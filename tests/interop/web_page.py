"""Drives the page in headless Chromium, for the tests that hold it against the JSON report."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import requests
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

EXAMPLE = Path(__file__).resolve().parents[2] / "server" / "web" / "example.csv"
HOSTILE = "<img src=x onerror=alert(1)>"
CELLS = ("tp", "fp", "fn", "tn")


def report_of(server: str, rows: bytes | str | None = None, **options: Any) -> Any:
    """Of the example, unless there are other rows."""
    data = rows or EXAMPLE.read_bytes()
    reply = requests.post(f"{server}/v1/evaluate", params=options, data=data, timeout=60)
    assert reply.ok, reply.text
    return reply.json()


def cells_of(point: dict[str, float]) -> dict[str, float]:
    return {name: point[name] for name in CELLS}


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

    def value(self, selector: str) -> str:
        return str(self[selector].get_property("value"))

    def number(self, selector: str) -> float:
        return float((self.texts(selector)[0] or self.value(selector)).replace(",", ""))

    def cells(self) -> dict[str, float]:
        return {name: self.number(f"#{name}") for name in CELLS}

    def view(self) -> dict[str, str]:
        """What the address holds."""
        return dict(parse_qsl(urlsplit(self.browser.current_url).fragment))

    def wait(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(lambda _: condition())

    def wait_for(self, selector: str, text: str = "") -> None:
        """Until it shows, and no request is under way."""
        source = """
            const found = document.querySelector(arguments[0]);
            return !document.querySelector("[aria-busy=true]") && found?.checkVisibility()
                && (found.value ?? found.textContent).includes(arguments[1])"""
        self.wait(lambda: self.script(source, selector, text))

    def wait_for_report(self) -> None:
        """Until the report has caught up with the cut and the ratio."""
        self.wait_for("#result:not(.stale)")

    def go(self, url: str) -> None:
        """As in a new tab."""
        self.browser.get("about:blank")
        self.browser.get(url)

    def emulate(self, width: int, height: int, scheme: str = "light") -> None:
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def in_first_screen(self, selector: str) -> bool:
        source = """
            const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return scrollY === 0 && box.height > 0 && box.bottom <= innerHeight"""
        return bool(self.script(source, selector))

    def sticking_out(self) -> list[str]:
        """What passes the right edge of the screen, whether or not it can be scrolled to.

        Tables' heads are left out: on a phone, only screen readers get them.
        """
        source = """
            return [...document.querySelectorAll("body *:not(svg *, thead *)")]
                .filter((e) => e.checkVisibility() && e.getBoundingClientRect().right > innerWidth)
                .map((e) => e.outerHTML.slice(0, 80))"""
        return list(self.script(source))

    def unfold(self, panel: str) -> None:
        if not self[f"#{panel}"].is_displayed():
            self[f"#{panel}-button"].click()

    def load_example(self) -> None:
        self["#example"].click()
        self.wait_for("#decision")

    def offer_file(self, path: Path, content: str | bytes) -> None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self["#file"].send_keys(str(path))

    def choose_file(self, path: Path, content: str | bytes) -> None:
        self.offer_file(path, content)
        self.wait_for("#source-name", path.name)

    def pick(self, selector: str, text: str) -> None:
        Select(self[selector]).select_by_visible_text(text)

    def type(self, selector: str, text: object) -> None:
        self[selector].send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, str(text))

    def set_roles(self, **roles: str) -> None:
        self.unfold("setup")
        for column, role in roles.items():
            self.pick(f"select[aria-label='{column}']", role)

    def evaluate(self, **controls: object) -> None:
        """Sets the form's controls by their names, and submits it. True ticks a box."""
        self.unfold("setup")
        for name, value in controls.items():
            selector = f"#settings [name={name}]"
            if value is True:
                self[selector].send_keys(Keys.SPACE)
            elif self[selector].tag_name == "select":
                self.pick(selector, str(value))
            else:
                self.type(selector, value)
        self["#evaluate"].click()
        self.wait_for("main")

    def run_curl(self, folder: Path, **variables: str) -> Any:
        command = ["bash", "-c", self.texts("#curl")[0]]
        return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | variables))

    def run_python(self, folder: Path, **variables: str) -> Any:
        code = self.texts("#python")[0] + "\nimport json; print(json.dumps(report))"
        command = [sys.executable, "-c", code]
        output = subprocess.check_output(command, cwd=folder, env=os.environ | variables)
        return json.loads(output.splitlines()[-1])
