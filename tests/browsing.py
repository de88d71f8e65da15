"""What a person does in the browser. STAGEWISE_PICTURES names a folder for screenshots."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from squad import COMMAND

PATIENCE_MS = 90_000
DESK = {"width": 1280, "height": 900}


@contextmanager
def started(folder):
    """The address of `stagewise serve` in this folder."""
    command = [*COMMAND, "serve", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", address)
            yield address
        finally:
            server.kill()


@contextmanager
def visiting(browser, address):
    """Fails on any error in a script, and on any request to somewhere else."""
    with browser.new_page(viewport=DESK) as page:
        errors, asked = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        yield page
        assert not errors, errors
        assert all(url.startswith(address) for url in asked if url.startswith("http"))


@contextmanager
def serving(browser, folder):
    with started(folder) as address, visiting(browser, address) as page:
        yield page


def look(page, name):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("STAGEWISE_PICTURES"):
        page.wait_for_timeout(4000 if page.locator("iframe").count() else 0)
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def look_on_phone_and_desk(page, name):
    for width in (420, DESK["width"]):
        page.set_viewport_size(DESK | {"width": width})
        look(page, f"{name}-{width}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    """Until the next screen's scripts have run. A link may first wait for a request."""
    link = page.get_by_role("link", name=name).first
    link.wait_for()
    page.wait_for_load_state()
    with page.expect_event("load"):
        link.click()
