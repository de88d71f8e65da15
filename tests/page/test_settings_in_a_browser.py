"""A lab's second month in Chromium, with no editor."""

import io
import re
import shutil
import threading
from contextlib import contextmanager

import openpyxl
import pytest
from browsing import follow, look_on_phone_and_desk, press, visiting
from club import CONTAMINATED, LACTATE, LOADS, NAMES, RATES, run, write_club, write_test
from lab_files import save
from playwright.sync_api import expect
from pypdf import PdfReader
from squad import edit
from support import reference
from werkzeug.serving import make_server

from stagewise.build import analyse
from stagewise.kinds import load_spec
from stagewise.page.app import create_app
from stagewise.page.session import Session

HEADINGS = ["Name", "Date", "Power (W)", "Lactate"]
YAML = re.compile(r"yaml|`|\{\w+\}|day_first|\b[a-z]+_[a-z]+:")


def month(date, headings=HEADINGS, less=0.0, people=("A1", "B2")):
    rows = [
        [NAMES[who], date, load, round(value * (1 - less), 1), rate, f"{who}@example.org"]
        for who in people
        for load, value, rate in zip(LOADS, LACTATE[who], RATES, strict=True)
    ]
    return [headings, *(row[: len(headings)] for row in rows)]


@contextmanager
def opened(browser, folder):
    """Served from a thread, which saves starting a program for each test."""
    server = make_server("127.0.0.1", 0, create_app(Session(folder / "stagewise.yaml"), "t"), True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        with visiting(browser, f"http://127.0.0.1:{server.port}/t/") as page:
            yield page
    finally:
        server.shutdown()


def seen(page, name):
    """Fits a desk and a phone, and shows nothing of the spec."""
    assert not YAML.search(page.locator("main").inner_text())
    look_on_phone_and_desk(page, name)


def press_and_wait(page, name):
    with page.expect_event("load"):
        press(page, name)


def set_up(page, file):
    follow(page, file)
    press_and_wait(page, "Use these settings")


def test_from_a_second_months_file_to_its_reports(browser, tmp_path):
    save(tmp_path / "march.csv", month("2026-03-25"))
    with opened(browser, tmp_path) as page:
        set_up(page, "march.csv")
        headings = ["Name", "Date", "Power (W)", "La", "HR", "E-mail"]
        april = save(tmp_path / "april.csv", month("2026-04-22", headings, 0.15)).read_bytes()
        expect(page.locator(".offer")).to_contain_text("april.csv")
        seen(page, "offer-file")
        press_and_wait(page, "Read these tests")
        expect(page.locator(".offer").first).to_contain_text("april.csv: The column Lactate")
        seen(page, "offer-heading")
        press_and_wait(page, "Read this instead")
        expect(page.locator(".saved")).to_contain_text("Ann Example and Bob Sample")
        expect(page.locator(".offer")).to_have_count(2)
        seen(page, "offer-columns")
        for column in ("HR", "E-mail"):
            with page.expect_event("load"):
                page.locator(".offer", has_text=f"column {column}").locator(".main").click()
        expect(page.locator(".notice")).to_have_count(0)
        follow(page, "Ann Example")
        follow(page, "Read the report")
        shown = page.request.get(page.locator("iframe").evaluate("frame => frame.src")).body()
    text = PdfReader(io.BytesIO(shown)).pages[0].extract_text()
    assert ("22 April 2026" in " ".join(text.split()), "bpm" in text) == (True, True)
    assert run("build", tmp_path / "stagewise.yaml", "--subject", "Ann Example").exit_code == 0
    assert (tmp_path / "reports" / "athletes" / "Ann Example.pdf").read_bytes() == shown
    assert (tmp_path / "april.csv").read_bytes() == april


def test_a_new_sheet_a_renamed_file_and_a_renamed_heading_take_one_press_each(browser, tmp_path):
    book = save(tmp_path / "tests.xlsx", {"March": month("2026-03-25")})
    with opened(browser, tmp_path) as page:
        set_up(page, "tests.xlsx")
        save(book, {"April": month("2026-04-22", less=0.15), "March": month("2026-03-25")})
        page.reload()
        expect(page.locator(".offer")).to_contain_text("The sheet April")
        expect(page.locator(".chip")).to_have_text(["25 Mar 2026"] * 2)
        press_and_wait(page, "Read these tests")
        expect(page.locator(".chip")).to_have_count(4)

        book = book.rename(tmp_path / "season 2026.xlsx")
        page.reload()
        seen(page, "renamed-file")
        press_and_wait(page, "Read this instead")
        expect(page.locator(".chip")).to_have_count(4)

        new = ["Who", *HEADINGS[1:]]
        save(book, {"April": month("2026-04-22", new, 0.15), "March": month("2026-03-25", new)})
        page.reload()
        press_and_wait(page, "Read this instead")
        expect(page.locator(".chip")).to_have_count(4)
        expect(page.locator(".notice")).to_have_count(0)
        follow(page, "Settings")
        follow(page, "The data")
        page.get_by_label("April").uncheck()
        press(page, "Review the changes")
        expect(page.locator(".effects")).to_contain_text("22 Apr 2026")
        seen(page, "settings-sheets")


def test_a_new_time_point_of_the_cycling_study_waits_alone_until_it_is_placed(browser, tmp_path):
    path = shutil.copy(reference("cyclingStudy.xlsx"), tmp_path)
    with opened(browser, tmp_path) as page:
        follow(page, "cyclingStudy.xlsx")
        seen(page, "cycling-draft")
        press_and_wait(page, "Use these settings")
        expect(page.locator(".offer")).to_have_count(0)
        book = openpyxl.load_workbook(path, data_only=True)
        head, *rows = book.active.values
        first = dict(zip(head, rows[0], strict=True)) | {"timepoint": "meso4"}
        lactates = {k: v for k, v in first.items() if k.startswith("lac.") and isinstance(v, float)}
        book.active.append(
            [*(first | {k: round(0.9 * v, 2) for k, v in lactates.items()}).values()]
        )
        book.save(path)
        page.reload()
        seen(page, "cycling-time-point")

        def statuses():
            athletes = analyse(tmp_path / "stagewise.yaml").study.results["lactate"].athletes
            return [record.result.status for record in athletes[str(first["subject"])]]

        assert statuses() == ["ok"] * 4 + ["review"]
        press_and_wait(page, "Place them")
        assert statuses() == ["ok"] * 5
        for search, count in [("Athlete 3", 1), ("meso4", 1)]:
            page.get_by_role("searchbox").fill(search)
            page.wait_for_url(re.compile(search.replace(" ", ".")))
            expect(page.locator(".athletes a.strong")).to_have_count(count)
        follow(page, "Settings")
        follow(page, "The data")
        seen(page, "cycling-settings")


def test_the_lab_and_a_wrong_column_are_changed_reviewed_saved_and_undone(browser, tmp_path):
    spec = write_club(tmp_path, more="    # Agreed in May\n    curve: cubic\n")
    edit(spec, "    heart_rate: hr\n", "    cadence: hr  # a slip\n")
    (tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2" width="40" height="40">'
        '<circle cx="1" cy="1" r="1"/></svg>'
    )
    before = spec.read_bytes()
    with opened(browser, tmp_path) as page:
        follow(page, "Settings")
        seen(page, "settings-lab")
        page.get_by_label("Logo").select_option("logo.svg")
        page.get_by_label("Language of the reports").select_option("de")
        for language in ("nb", "en"):
            with page.expect_event("load"):
                page.locator("#language").select_option(language)
        page.get_by_label("Method for LT2").select_option("dmax")
        press(page, "Review the changes")
        expect(page.locator("#review")).to_contain_text("change for Ann Example and Bob Sample")
        seen(page, "settings-review")
        page.get_by_label("Server").fill("mail.example.org")
        expect(page.get_by_role("button", name="Save the settings")).to_be_disabled()
        press(page, "Review the changes")
        expect(page.locator("#review")).to_contain_text("mail.example.org")
        assert spec.read_bytes() == before
        press_and_wait(page, "Save the settings")
        expect(page.locator(".masthead img")).to_be_visible()
        with page.expect_event("load"):
            page.locator("#language").select_option("de")
        seen(page, "settings-saved-de")

        follow(page, "Die Daten")
        page.get_by_label("hr", exact=True).select_option("heart_rate")
        press(page, "Änderungen prüfen")
        expect(page.locator("aside")).to_contain_text("Puls")
        seen(page, "settings-data-de")
        press_and_wait(page, "Einstellungen speichern")
        saved = load_spec(spec)
        (lactate,) = saved.analyses.values()
        assert (lactate.heart_rate, lactate.cadence, lactate.lt2) == ("hr", None, "dmax")
        assert (saved.lab.logo, saved.mail.host) == ("logo.svg", "mail.example.org")
        assert saved.language == "de"
        text = spec.read_text()
        assert all(part in text for part in ("# Agreed in May", "# a slip", "curve: cubic"))
        assert not re.search("lt1|zones|colour|security", text)
        for _ in range(2):
            press_and_wait(page, "Zurücknehmen")
        assert spec.read_bytes() == before


@pytest.mark.parametrize("above", ["", "lab/2026/"])
def test_a_folder_for_each_athlete_gives_everyone(browser, tmp_path, above):
    for who in LACTATE:
        for date, less in [("2026-03-25", 0), ("2026-04-22", 0.15)]:
            rows = [row[1:] for row in month(date, less=less, people=[who])]
            save(tmp_path / f"{above}{NAMES[who]}" / f"{date}.csv", rows)
    with opened(browser, tmp_path) as page:
        seen(page, "subfolders")
        set_up(page, "All 6 files")
        expect(page.locator(".athletes a.strong")).to_have_count(3)
        expect(page.locator(".chip")).to_have_count(6)


def test_the_set_up_keeps_what_was_typed_and_asks_only_real_questions(browser, tmp_path):
    rows = [["A1", "03/04/2026", "cycling", *each] for each in enumerate(LACTATE["A1"], 1)]
    save(tmp_path / "stages.csv", [["Athlete", "Date", "Sport", "Stage", "Lactate"], *rows])
    with opened(browser, tmp_path) as page:
        follow(page, "stages.csv")
        page.locator("#lab").fill("Example Lab")
        with page.expect_event("load"):
            page.locator("#language").select_option("de")
        expect(page.locator("#lab")).to_have_value("Example Lab")
        press_and_wait(page, "Diese Einstellungen verwenden")
        expect(page.locator("#lab")).to_have_value("Example Lab")
        expect(page.locator(".question.open")).to_have_count(page.locator(".question").count() - 1)
        seen(page, "draft-de")
        for name, choice in [("date_order", "day_first"), ("unit", "W")]:
            page.locator(f"select[name$='{name}']").select_option(choice)
            page.wait_for_url(re.compile(f"{name}={choice}"))
        page.locator("input[name^=answer][name$=loads]").press_sequentially("100 40")
        press_and_wait(page, "Diese Einstellungen verwenden")
        expect(page.locator(".masthead .lab")).to_have_text("Example Lab")
        expect(page.locator(".chip")).to_have_text("03.04.2026")


def test_the_list_shows_the_latest_thresholds_and_finds_names_and_dates(browser, tmp_path):
    spec = write_club(tmp_path, ["B2"])
    write_test(spec, "A1", "2026-01-13", CONTAMINATED, name="Bjørn Prøve")
    write_test(spec, "A1", "2026-04-25", name="Bjørn Prøve")
    latest = analyse(spec).study.results["lactate"].athletes["A1"][-1].result
    with opened(browser, tmp_path) as page:
        row = page.locator("tr", has_text="Bjørn")
        expect(row.locator("[data-name=LT2]")).to_have_text(f"{latest.lt2.intensity:.0f} W")
        seen(page, "list")
        for search, name in [("bjorn", "Bjørn"), ("25 Mar", "Bob"), ("bjoern 13 jan", "Bjørn")]:
            page.get_by_role("searchbox").fill(search)
            expect(page.locator(".athletes a.strong")).to_have_text([re.compile(name)])
