"""The rendered site, served from a sub-path as GitHub Pages serves it, and a browser to open it."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

ROOT = Path(__file__).parents[2]
SUB_PATH = "/some/course/"


def pages_from(*patterns):
    files = [file for pattern in patterns for file in sorted(ROOT.glob(pattern))]
    return [file.relative_to(ROOT).with_suffix(".html").as_posix() for file in files]


def pytest_generate_tests(metafunc):
    """A test that takes one of these names runs on every such page, so none can be forgotten."""
    chapters, decks = pages_from("notebooks/*.ipynb"), pages_from("slides/*.qmd")
    articles = chapters + pages_from("index.qmd", "data/README.md", "docs/*.qmd")
    kinds = {"chapter": chapters, "deck": decks, "article": articles, "any_page": articles + decks}
    for name in kinds.keys() & metafunc.fixturenames:
        metafunc.parametrize(name, kinds[name])


@pytest.fixture(scope="session")
def site():
    if not (ROOT / "_site/index.html").exists():
        pytest.fail("These tests read _site/. Run `quarto render` first.", pytrace=False)
    return ROOT / "_site"


class SubPathHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path[len(SUB_PATH) - 1 :] if inside else "/outside")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPathHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


def launch(chromium):
    """$CHROMIUM, one on the PATH, an installed Chrome or Edge, or else Playwright's download."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser"]
    choices = [{"executable_path": path} for path in map(shutil.which, names) if path]
    for choice in [*choices, {"channel": "chrome"}, {"channel": "msedge"}, {}]:
        try:
            return chromium.launch(**choice)
        except Error:
            continue
    subprocess.run([sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"])
    return chromium.launch()


@pytest.fixture(scope="session")
def browser(missing):
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright.chromium)
        except Error:
            missing("No browser would start. Install Chromium or Chrome, or set CHROMIUM to one.")
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, address, site):
    """Open a page. Any script error, failed request or third-party request then fails the test."""
    faults, pages = [], []
    allowed = [address, site.as_uri()]
    if not (site / "site_libs/katex").exists():  # test_pages.py reports that
        allowed.append("https://cdn.jsdelivr.net/npm/katex@")

    def refuse(route):
        faults.append(f"request outside the site: {route.request.url}")
        route.abort()

    def visit(path, width=1400, height=900, theme="light", from_disk=False):
        page = browser.new_page(viewport={"width": width, "height": height}, color_scheme=theme)
        pages.append(page)
        page.route(lambda url: not url.startswith(tuple(allowed)), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
        page.goto((site / path).as_uri() if from_disk else address + path, wait_until="networkidle")
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []
