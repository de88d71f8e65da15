"""What a person does in the browser. STAGEWISE_PICTURES names a folder for screenshots."""

import os
from pathlib import Path


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("STAGEWISE_PICTURES"):
        page.wait_for_timeout(4000 if page.locator("iframe").count() else 0)
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()
