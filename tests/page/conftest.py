import html
import re
import shutil

import pytest
from club import write_club
from playwright.sync_api import expect, sync_playwright

from stagewise.page.app import create_app
from stagewise.page.session import Session

ORIGIN = "http://127.0.0.1:8000"


class Tab:
    """A browser's tab without the browser: it sends the fields of the last screen that it saw."""

    def __init__(self, spec, session=None):
        self.spec, self.session = spec, session or Session(spec)
        self.client = create_app(self.session, "token").test_client()
        self.html, self.screen = "", ""

    def another(self):
        return Tab(self.spec, self.session)

    def open(self, screen="", **keys):
        response = self.client.get(f"/token/{screen}", query_string=keys, base_url=ORIGIN)
        self.html, self.screen = response.text, screen
        return self

    def open_test(self, subject, test="2026-03-25"):
        return self.open("test", analysis="lactate", subject=subject, test=test)

    def open_report(self, subject):
        return self.open("report", subject=subject, path=f"athletes/{subject}.pdf")

    def press(self, did, screen=None, **fields):
        """Returns what was said against it, if anything."""
        seen = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.html)
        form = {name: html.unescape(value) for name, value in reversed(seen)}
        response = self.client.post(
            f"/token/{screen or self.screen}",
            data=form | {"did": did} | fields,
            base_url=ORIGIN,
            headers={"Origin": ORIGIN},
            follow_redirects=True,
        )
        if response.status_code != 200:
            assert response.status_code == 409
            return words(response.text)
        self.html = response.text
        return None

    @property
    def text(self):
        return words(self.html)


def words(markup):
    markup = re.sub(r"(?s)<(svg|select).*?</\1>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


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
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        # No name can be resolved, so the browser's own services reach nothing either.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        arguments = ["--disable-background-networking", "--no-proxy-server", offline]
        launched = playwright.chromium.launch(executable_path=program, args=arguments)
        yield launched
        launched.close()
