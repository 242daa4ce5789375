"""Stored runs behind a real nginx, and as another site's page meets them in Chromium."""

import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import requests
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

BATCH = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}
RUN = "/v1/runs/r"

NGINX_CONFIGURATION = """
daemon off;
user {user};
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen {address};
        location / {{ proxy_pass {upstream}; {directives} }}
    }}
}}
"""


@contextmanager
def nginx(folder: Path, upstream: str, user: str, directives: str = "") -> Iterator[str]:
    """The URL of a proxy whose workers run as `user`, if root starts it."""
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    assert program, "Install Debian's nginx."
    # nginx takes over the sockets that NGINX names, so there is no race for a free port.
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        address = f"127.0.0.1:{listening.getsockname()[1]}"
        (folder / "nginx.conf").write_text(
            NGINX_CONFIGURATION.format(
                user=user, address=address, upstream=upstream, directives=directives
            )
        )
        process = subprocess.Popen(
            [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
            env={"NGINX": f"{listening.fileno()};"},
            pass_fds=[listening.fileno()],
        )
    with process:
        try:
            yield f"http://{address}"
        finally:
            process.terminate()


def expect_runs_closed(proxy: str, server: str, reason: str) -> None:
    requests.put(f"{server}{RUN}/batches/1", json=BATCH).raise_for_status()
    for method, path in [
        ("GET", "/v1/runs"),
        ("GET", RUN),
        ("PUT", RUN + "/batches/2"),
        ("DELETE", RUN),
    ]:
        reply = requests.request(method, proxy + path, json=BATCH if method == "PUT" else None)
        assert reply.status_code == 403
        assert reason in reply.json()["detail"]
        assert "--token" in reply.json()["detail"]
    assert requests.post(f"{proxy}/v1/evaluate", json=BATCH).json()["auroc"] == 0.75
    assert requests.get(server + RUN).json()["batches"] == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can start workers as another user.")
def test_a_bare_proxy_pass_does_not_open_the_runs(server: str, tmp_path: Path) -> None:
    with nginx(tmp_path, server, "nobody nogroup") as proxy:
        expect_runs_closed(proxy, server, "the user that the server runs as")


def test_a_proxy_of_the_same_user_is_known_by_its_header(server: str, tmp_path: Path) -> None:
    with nginx(tmp_path, server, "root", "proxy_set_header X-Real-IP $remote_addr;") as proxy:
        expect_runs_closed(proxy, server, "through a proxy")


def test_the_token_opens_the_runs_to_a_proxy(
    start_server: Callable[..., str], tmp_path: Path
) -> None:
    token = {"Authorization": "Bearer t"}
    with nginx(tmp_path, start_server("--token", "t"), "nobody nogroup") as proxy:
        requests.put(f"{proxy}{RUN}/batches/1", json=BATCH, headers=token).raise_for_status()
        assert requests.get(proxy + RUN, headers=token).json()["auroc"] == 0.75
        assert requests.get(proxy + RUN).status_code == 401


@pytest.fixture
def other_site(tmp_path: Path) -> Iterator[str]:
    """The origin that serves the files in tmp_path."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


@pytest.mark.parametrize("listed", [False, True])
def test_any_site_may_link_and_only_a_listed_one_may_embed(
    start_server: Callable[..., str],
    browser: webdriver.Chrome,
    other_site: str,
    tmp_path: Path,
    listed: bool,
) -> None:
    server = start_server("--cors-origins", other_site if listed else "https://a.example")
    requests.put(f"{server}{RUN}/batches/1", json=BATCH).raise_for_status()
    (tmp_path / "index.html").write_text(
        f'<img src="{server}{RUN}?format=svg"><a href="{server}/">page</a>'
        f'<a href="{server}{RUN}?format=text">report</a>'
    )
    browser.get(other_site)
    assert (browser.execute_script("return document.images[0].naturalWidth") > 0) == listed

    for link, words in [("page", "cutline"), ("report", "AUROC")]:
        browser.get(other_site)
        browser.find_element(By.LINK_TEXT, link).click()
        WebDriverWait(browser, 60).until(lambda _: browser.current_url.startswith(server))
        assert words in browser.find_element(By.TAG_NAME, "body").text
