"""Slips of hand and timing on a test's screen. One server and one browser serve all."""

import pytest
from browsing import DESK, PATIENCE_MS, follow, started
from club import CONTAMINATED, LACTATE, write_club, write_test
from playwright.sync_api import expect

from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import read_log


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    spec = write_club(tmp_path_factory.mktemp("lab"), ["B2"])
    with started(spec.parent) as address:
        yield spec, address


class Bench:
    """A test of its own, on a new date, and the tabs that show it."""

    def __init__(self, context, spec, address):
        self.context, self.spec, self.address, self.errors = context, spec, address, []
        count = len(list(spec.parent.glob("tests/*")))
        self.date = f"2025-{count:02}-25"
        self.lactate = [round(y + count / 10, 1) for y in LACTATE["A1"]]
        self.file = write_test(spec, "A1", self.date, self.lactate)

    def open(self, subject="A1"):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.clock.install()
        page.goto(f"{self.address}test?analysis=lactate&subject={subject}&test={self.date}")
        return page

    @property
    def decisions(self):
        return [each for each in read_log(self.spec).in_force(Decision) if each.test == self.date]


@pytest.fixture
def bench(browser, served):
    with browser.new_context(viewport=DESK) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield (bench := Bench(context, *served))
        assert not bench.errors


def set_threshold(page, marker, value):
    page.get_by_label(f"Value for {marker}").fill(value)
    page.keyboard.press("Enter")
    expect(page.locator(f"#{marker.lower()} .value")).to_have_text(f"{value} W")


def watch(page):
    """Lets the page look for changed files, and waits until it has."""
    page.clock.fast_forward(2000)
    page.evaluate("queue")


def test_a_double_click_undoes_one_decision_which_can_be_redone(bench):
    page = bench.open()
    set_threshold(page, "LT2", "251")
    set_threshold(page, "LT1", "160")
    page.locator("#undo-1").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.evaluate("queue")
    assert [each.did for each in bench.decisions] == ["lt2"]
    page.get_by_role("button", name="Redo").click()
    expect(page.locator("#lt1 .value")).to_have_text("160 W")


def test_a_comment_from_another_tab_is_not_replaced_unasked(bench):
    first, second = bench.open(), bench.open()
    second.get_by_label("Comment for the athlete").fill("Second")
    first.get_by_label("Comment for the athlete").fill("First")
    first.locator("#save-comment").click()
    expect(first.locator(".decision")).to_contain_text("First")
    watch(second)
    expect(second.locator(".decision")).to_contain_text("First")
    second.locator("#save-comment").click()
    expect(second.get_by_role("alert")).to_contain_text("changed meanwhile, to “First”")
    assert [each.text for each in bench.decisions] == ["First"]
    second.locator("#save-comment").click()
    expect(second.locator(".decision").first).to_contain_text("Second")


def test_a_comment_outlasts_a_sheet_and_a_spec_that_are_briefly_unreadable(bench):
    page = bench.open()
    page.get_by_label("Comment for the athlete").fill("Half a thought")
    for path in (bench.file, bench.spec):
        content = path.read_bytes()
        path.write_bytes(b"")
        watch(page)
        expect(page.get_by_role("alert")).not_to_be_empty()
        path.write_bytes(content)
        watch(page)
        expect(page.get_by_role("alert")).to_be_empty()
    page.locator("#save-comment").click()
    expect(page.locator(".decision")).to_contain_text("Half a thought")


@pytest.mark.parametrize("way", ["link", "address"])
def test_a_flag_moved_by_keyboard_stays_when_the_tester_leaves_at_once(bench, way):
    page = bench.open()
    set_threshold(page, "LT2", "251")
    page.clock.pause_at("2100-01-01")
    page.evaluate("queue")
    page.get_by_role("slider", name="LT2").press("ArrowRight")
    if way == "link":
        page.get_by_role("link", name="Athletes").click()
        page.wait_for_url(bench.address)
    else:
        page.goto(bench.address)
    page.clock.resume()  # The decision may arrive after the next screen, which then finds it.
    expect(bench.open().locator("#lt2 .value")).to_have_text("252 W")


def test_arrowing_through_the_methods_is_one_decision(bench):
    page = bench.open()
    page.clock.pause_at("2100-01-01")
    methods = page.get_by_label("Method for LT2")
    methods.focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    chosen = methods.input_value()
    page.keyboard.press("Tab")
    expect(page.locator(".decision")).to_have_count(1)
    assert [each.method for each in bench.decisions] == [chosen]


def test_a_decision_is_moved_after_the_id_and_a_reading_were_corrected(bench):
    set_threshold(bench.open(), "LT2", "251")
    bench.file.unlink()
    write_test(bench.spec, "C3", bench.date, [*bench.lactate[:-1], CONTAMINATED[-1]])
    page = bench.open("C3")
    expect(page.locator(".notice")).to_contain_text(f"It was made about A1 {bench.date}")
    follow(page, "Move it to another test")
    page.locator("#to").select_option(index=1)
    page.get_by_role("button", name="Move it").click()
    expect(page.locator("#lt2 .value")).to_have_text("251 W")
    assert [each.subject for each in bench.decisions] == ["C3"]


def test_a_screen_that_changes_under_a_pressed_button_does_not_swallow_the_click(bench):
    page = bench.open()
    page.get_by_label("Comment for the athlete").fill("Held down")
    page.locator("#save-comment").hover()
    page.mouse.down()
    with page.expect_response(lambda response: "/test?" in response.url) as shown_anew:
        write_test(bench.spec, "B2", lactate=CONTAMINATED)
    shown_anew.value.finished()
    page.clock.run_for(100)
    page.mouse.up()
    expect(page.locator(".decision")).to_contain_text("Held down")
