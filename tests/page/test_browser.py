"""The page in Chromium, served by `stagewise serve`. STAGEWISE_PICTURES names a folder for
screenshots of each screen."""

import io
import re
import shutil

from browsing import follow, look, press, serving
from club import CONTAMINATED, LACTATE, LOADS, RATES, run, write_club, write_test
from lab_files import save
from playwright.sync_api import expect
from pypdf import PdfReader
from squad import edit
from support import ROOT, reference

import stagewise
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import read_log

TABLET = {"width": 820, "height": 1100}


def test_from_a_folder_with_a_workbook_to_an_approved_pdf(browser, tmp_path):
    rows = [["Name", "E-mail", "Date", "Load", "Lactate", "HR"]]
    for name, lactate in [("Ann Example", LACTATE["A1"]), ("Bob Sample", LACTATE["B2"])]:
        who = [name, f"{name[:3].lower()}@example.org", "2026-03-25"]
        rows += [[*who, *stage] for stage in zip(LOADS, lactate, RATES, strict=True)]
    with serving(browser, tmp_path) as page:
        expect(page.get_by_text("holds no spreadsheet yet")).to_be_visible()
        look(page, "empty-folder")
        workbook = save(tmp_path / "simulated tests.xlsx", rows).read_bytes()
        expect(page.get_by_role("link", name="simulated tests.xlsx")).to_be_visible()
        look(page, "files")
        follow(page, "simulated tests.xlsx")
        expect(page.locator(".sheet")).to_contain_text("Ann Example")
        look(page, "draft")
        page.locator(".question select:has(option[value=rowing])").select_option("rowing")
        expect(page.locator(".recognised")).to_contain_text("Rowing")
        page.get_by_label("Your lab's name").fill('The "Example" Lab: #1')
        press(page, "Use these settings")
        follow(page, "Ann Example")
        expect(page.locator(".facts")).to_contain_text("Rowing")

        page.get_by_label("Comment for the athlete").fill("Strong <b>finish</b>")
        page.get_by_label("Value for LT2").fill("250")
        page.keyboard.press("Enter")
        expect(page.locator("#lt2 .value")).to_have_text("250 W")
        page.get_by_role("slider", name="LT2").focus()
        page.keyboard.press("ArrowRight")
        expect(page.locator("#lt2 .value")).to_have_text("251 W")
        expect(page.get_by_role("slider", name="LT2")).to_be_focused()
        press(page, "Save the comment")
        expect(page.locator(".decision").first).to_contain_text("Strong <b>finish</b>")

        follow(page, "Read the report")
        shown = page.request.get(page.locator("iframe").evaluate("frame => frame.src")).body()
        text = " ".join(PdfReader(io.BytesIO(shown)).pages[0].extract_text().split())
        assert all(
            part in text
            for part in ('"Example" Lab: #1', "Ann Example", "251", "Strong <b>finish</b>")
        )
        look(page, "report")
        press(page, "Approve this report")
        expect(page.get_by_role("status")).to_have_text("Approved")
        look(page, "report-approved")
        follow(page, "Mail")
        look(page, "mail")
        press(page, "Write drafts")
        expect(page.get_by_role("status")).to_contain_text("mail-drafts: 1")
    assert run("build", tmp_path / "stagewise.yaml", "--subject", "Ann Example").exit_code == 0
    assert (tmp_path / "reports" / "athletes" / "Ann Example.pdf").read_bytes() == shown
    assert (tmp_path / "simulated tests.xlsx").read_bytes() == workbook


def test_the_cycling_studys_held_test_is_settled_with_the_mouse(browser, tmp_path):
    shutil.copy(reference("cyclingStudy.xlsx"), tmp_path)
    example = (ROOT / "examples" / "cycling-study" / "stagewise.yaml").read_text("utf-8")
    spec = tmp_path / "stagewise.yaml"
    # Without the example's own exclusion, and without documents, which other tests lay out.
    text = re.sub(r"    exclude:\n.*\n", "", example).partition("\nreports:")[0]
    spec.write_text(text + "\nreports: {}\n", "utf-8")
    assert stagewise.check(spec).status == 1
    with serving(browser, tmp_path) as page:
        look(page, "list")
        expect(page.locator(".athletes").first).to_contain_text("Athlete 7")
        follow(page, "Athlete 7")
        look(page, "held")
        page.locator("#suspects-reason").select_option("Contaminated sample")
        press(page, "Leave out what is ringed")
        expect(page.locator("#lt2 .value")).to_contain_text(re.compile(r"\d+ W"))
        expect(page.locator(".notice")).to_have_count(0)
        look(page, "settled")
    assert run("build", spec).exit_code == 0


def test_dragging_undoing_searching_and_building_in_german_on_a_tablet(browser, tmp_path):
    spec = write_club(tmp_path)
    edit(spec, "lab:", "language: de\nlab:")
    with serving(browser, tmp_path) as page:
        page.set_viewport_size(TABLET)
        write_test(spec, "C3", lactate=CONTAMINATED)
        expect(page.locator("h2").first).to_have_text("Zu entscheiden 1")
        look(page, "tablet-list")
        page.get_by_role("searchbox").press_sequentially("cleo")
        expect(page.locator(".athletes a.strong")).to_have_text(["Cleo Müller-Test"])
        follow(page, "Cleo")
        look(page, "tablet-held")
        press(page, "Ausschließen")
        expect(page.get_by_role("alert")).to_contain_text("Grund")
        page.locator(".spot[title^='140']").click()
        page.get_by_placeholder("oder in eigenen Worten").fill("Schweiß")
        press(page, "Ausschließen")
        expect(page.locator(".zones")).to_be_visible()

        found, zones = page.locator("#lt2 .value").inner_text(), page.locator(".zones").inner_text()
        page.locator("#lt2-handle").hover(position={"x": 14, "y": 9})
        page.mouse.down()
        page.locator(".spot[title^='220']").hover(force=True)
        page.mouse.up()
        expect(page.locator("#lt2 .value")).to_have_text("220 W")
        assert page.locator(".zones").inner_text() != zones
        look(page, "tablet-dragged")
        page.locator("#undo-1").click()
        expect(page.locator("#lt2 .value")).to_have_text(found)
        page.get_by_label("Methode für LT2").select_option("dmax")
        expect(page.locator(".decision").first).to_contain_text("Dmax")
        follow(page, "Bericht lesen")
        look(page, "tablet-report")
        follow(page, "Personen")
        press(page, "Alle Dokumente schreiben")
        expect(page.get_by_role("status")).to_have_text(re.compile("Nach .* geschrieben"))
    assert [d.did for d in read_log(spec).in_force(Decision)] == ["leave_out", "lt2"]
    assert (tmp_path / "reports" / "athletes" / "C3.pdf").exists()


def test_the_order_of_the_tests_is_chosen_with_the_mouse(browser, tmp_path):
    rows = [["Name", "Test", "Watt", "Lactate"]]
    for at, label in enumerate(["autumn", "spring", "winter"]):
        stages = zip(LOADS, LACTATE["A1"], strict=True)
        rows += [["Ann Example", label, load, round(la + at / 10, 1)] for load, la in stages]
    save(tmp_path / "seasons.csv", rows)
    with serving(browser, tmp_path) as page:
        follow(page, "seasons.csv")
        press(page, "Use these settings")
        expect(page.get_by_text("Answer the open questions first.")).to_be_visible()
        assert not (tmp_path / "stagewise.yaml").exists()
        page.get_by_label("Which test came first?").select_option("winter")
        page.get_by_label("Which test came after winter?").select_option("spring")
        expect(page.locator(".recognised")).to_contain_text("winter, spring, autumn")
        look(page, "draft-order")
        press(page, "Use these settings")
        expect(page.get_by_role("link", name="Ann Example").first).to_be_visible()
    assert "order: [winter, spring, autumn]\n" in (tmp_path / "stagewise.yaml").read_text()
