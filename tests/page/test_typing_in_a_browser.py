"""Typing a test in Chromium, with the keyboard alone."""

import io

from browsing import follow, look_on_phone_and_desk, serving
from club import write_club
from playwright.sync_api import expect
from pypdf import PdfReader

from stagewise.analyses.lactate.reading.entered_file import read_entered

STAGES = ["1,0 112 8", "1.1 125 10", "1,4 138 12", "2.1 151 14", "4,0 164 16", "7.7 177 19"]


def type_in(page, values):
    for value in values.split(" "):
        page.keyboard.type(value)
        page.keyboard.press("Enter")


def on_disk(folder, heading):
    file = read_entered(folder / "stagewise.entered.csv")
    (entry,) = file.indices
    return [row[heading] for row in file.test(entry).rows if row[heading]]


def test_from_an_empty_folder_to_the_pdf(browser, tmp_path):
    with serving(browser, tmp_path) as page:
        look_on_phone_and_desk(page, "typing-empty")
        follow(page, "Type a test")
        expect(page.locator("#new-name")).to_be_focused()
        page.keyboard.type("Ann Example\n")
        expect(page.locator("#lactate-0")).to_be_focused()
        type_in(page, " ".join(["0,9 62 ", *STAGES]))
        page.locator("#stage_duration").fill("4")
        page.keyboard.press("Control+Enter")
        type_in(page, "2,00 Legs")
        expect(page.locator("#finish")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("#lt2 .value")).to_contain_text("W")
        look_on_phone_and_desk(page, "typing-finished")
        assert "yaml" not in page.inner_text("body").lower()
        follow(page, "Read the report")
        address = page.locator("iframe").evaluate("frame => frame.src")
        text = PdfReader(io.BytesIO(page.request.get(address).body())).pages[0].extract_text()
        assert "Ann Example" in text
        assert "280" in text  # The peak: half of the step from 260 to 300 W.

        page.go_back()
        follow(page, "Correct the typed values")
        page.locator("#lactate-5").fill("3,6")
        page.locator("#finish").click()
        expect(page.locator(".samples")).to_contain_text("3.6")


def test_values_outlast_a_second_tab_a_closed_tab_and_a_killed_server(browser, tmp_path):
    write_club(tmp_path)
    with serving(browser, tmp_path) as page:
        follow(page, "Type a test")
        look_on_phone_and_desk(page, "typing-start")
        page.keyboard.type("bob")
        expect(page.locator(".known button")).to_have_count(1)
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#load-6")).to_have_value("300")
        expect(page.locator("#lactate-0")).to_be_focused()
        before = page.locator("#growing").inner_html()
        type_in(page, " ".join(["  ", *STAGES[:2], "6,9"]))
        expect(page.locator("#lactate-3-flag")).to_contain_text("second sample")
        page.wait_for_function("was => growing.innerHTML !== was", arg=before)
        look_on_phone_and_desk(page, "typing-flagged")

        other = browser.new_page()
        other.goto(page.url)
        other.locator("#lactate-3").fill("1,4")
        expect(page.locator("#lactate-3")).to_have_value("1.4")
        expect(page.locator("#lactate-3-flag")).to_be_empty()
        other.locator("#lactate-8").fill("9,9")
        other.close()
        expect(page.locator("#load-10")).to_have_value("460")
        expect(page.locator("#lactate-8")).to_have_value("9.9")
    assert on_disk(tmp_path, "lactate") == ["1.0", "1.1", "1.4", "9.9"]

    with serving(browser, tmp_path) as page:
        look_on_phone_and_desk(page, "typing-list")
        follow(page, "Go on typing: Bob Sample")
        expect(page.locator("#lactate-9")).to_be_focused()
        page.route("**/value", lambda route: route.abort())
        page.keyboard.type("12")
        expect(page.locator("#message")).to_contain_text("has stopped")
        expect(page.locator("#saved")).to_have_text("Not saved yet.")
        page.unroute("**/value")
        expect(page.locator("#saved")).to_have_text("All values are saved.")
        assert on_disk(tmp_path, "lactate")[-1] == "12"
