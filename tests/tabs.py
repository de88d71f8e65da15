"""The page without a browser."""

import html
import math
import re

from stagewise.page import watch
from stagewise.page.app import create_app
from stagewise.page.session import Session

# On a busy machine, a slow look at the folder would stand for a while and hide a new file.
watch._SLOW_SECONDS = math.inf
TODAY = "2026-11-03"
"""The day on which the page's tests are typed. Its day and month could be taken for each other."""
ORIGIN = "http://127.0.0.1:8000"
FROM_THE_PAGE = {"base_url": ORIGIN, "headers": {"Origin": ORIGIN}}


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
            follow_redirects=True,
            **FROM_THE_PAGE,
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
