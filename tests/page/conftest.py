import shutil

import pytest
from browsing import PATIENCE_MS
from club import write_club
from playwright.sync_api import expect, sync_playwright
from tabs import TODAY, Tab


@pytest.fixture(autouse=True)
def _one_day(monkeypatch):
    monkeypatch.setenv("STAGEWISE_TODAY", TODAY)


@pytest.fixture
def new_tab():
    return Tab


@pytest.fixture
def tab(tmp_path):
    return Tab(write_club(tmp_path / "lab"))


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "These tests need Chromium on the PATH. `./run test` installs it."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # No name can be resolved, so the browser's own services reach nothing either.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        arguments = ["--disable-background-networking", "--no-proxy-server", offline]
        launched = playwright.chromium.launch(executable_path=program, args=arguments)
        yield launched
        launched.close()
