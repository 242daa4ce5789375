"""Fixtures that find the executable and run servers on loopback."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from web_page import Page

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 60
EXECUTABLE = Path(os.environ.get("CUTLINE_BIN", ROOT / "build" / "cutline")).resolve()

# The package under test is that of the executable's build, here and in the processes that we start.
os.environ["PYTHONPATH"] = str(EXECUTABLE.parent / "python")
sys.path.insert(0, os.environ["PYTHONPATH"])


def announced_url(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"^cutline listening on (\S+)\n", log.read_text(), re.MULTILINE):
            return found[1]
        time.sleep(0.01)
    pytest.fail(f"The server did not start:\n{log.read_text()}")


@contextmanager
def running_server(cutline: Path, folder: Path, flags: tuple[str, ...]) -> Iterator[str]:
    command = [str(cutline), "serve", "--port", "0", *flags]
    if not any(flag.startswith("--data-dir") for flag in flags):
        command += ["--data-dir", str(folder / "data")]
    # A developer's own settings must not reach the server under test.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CUTLINE_")}
    log = folder / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=environment) as process,
    ):
        try:
            yield announced_url(process, log)
            process.terminate()
            status = process.wait(PATIENCE_SECONDS)
            assert status == 0, f"The server exited with {status}; see {log}"
        finally:
            process.kill()


@pytest.fixture(scope="session")
def cutline() -> Path:
    """The executable under test."""
    assert EXECUTABLE.is_file(), f"Build {EXECUTABLE}, or set CUTLINE_BIN."
    return EXECUTABLE


@pytest.fixture(scope="session")
def start_server(
    cutline: Path, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., str]]:
    """start_server(*flags) gives the base URL of a new server, which must later exit cleanly."""
    with ExitStack() as servers:

        def start(*flags: str) -> str:
            folder = tmp_path_factory.mktemp("server")
            return servers.enter_context(running_server(cutline, folder, flags))

        yield start


@pytest.fixture(scope="module")
def server(start_server: Callable[..., str]) -> str:
    """The base URL of a server with default settings, new for each test file."""
    return start_server()


@pytest.fixture(scope="module")
def browser() -> Iterator[webdriver.Chrome]:
    # With both paths given, Selenium looks for nothing online.
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium, "Install Debian's chromium."
    assert driver, "Install Debian's chromium-driver."
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        "--headless=new",
        "--no-sandbox",  # which cannot start as root or in a container
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1100,1400",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, Service(driver)) as started:
        yield started


@pytest.fixture
def page(browser: webdriver.Chrome, server: str) -> Iterator[Page]:
    """The page, which must raise no error and break no rule of its security policy."""
    opened = Page(browser)
    opened.go(server)
    yield opened
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    log = browser.execute("getLog", {"type": "browser"})["value"]
    assert [entry for entry in log if entry["source"] != "network"] == []
