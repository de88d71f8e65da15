"""The review's entries for the spec, pasted as a tester would paste them."""

import pytest
from pages import TEST_A, analysed, jobs, lab, look_at, stage_rows

from stagewise.analyses.lactate.wording.decisions import decisions, lists_to_paste
from stagewise.text.language import language
from stagewise.text.loads import Loads

ROWS = (
    stage_rows("007", "2026-03-02", {**TEST_A, 200: 16})
    + stage_rows("O'Neil: #2", "2026-03-02", {**TEST_A, 250: 31}, 1.1)
    # A second sample at one load, at rest and in recovery, each beside a sound one.
    + stage_rows("Cy", "2026-03-02", TEST_A, 1.2)
    + "Cy,2026-03-02,240,17,\n"
    + "Di,2026-03-02,rest,1.0,\nDi,2026-03-02,rest,9.9,\n"
    + stage_rows("Di", "2026-03-02", TEST_A, 1.3)
    + "Di,2026-03-02,recovery,7.1,\nDi,2026-03-02,recovery,68,\n"
    + stage_rows("Ed", "2026-03-02", TEST_A, 1.4).replace(",150\n", ",510\n")
    + stage_rows("Fay", "2026-03-02", TEST_A, 1.5)
)
PRESENT = "exclude: [{subject: Fay, intensity: 150, reason: 'sweat, probably'}]"


def to_paste(folder, rows, keys=""):
    result = analysed(lab(folder, rows, keys)).results["lactate"]
    return lists_to_paste(decisions(result, Loads("W", language())), result)


@pytest.mark.parametrize("indent", ["", "    "])
def test_the_lists_settle_every_test_and_leave_out_no_sound_sample(tmp_path, indent):
    lists = to_paste(tmp_path, ROWS, PRESENT)
    spec = lab(tmp_path, ROWS)
    pasted = "".join("    " + lines.replace("\n", f"\n{indent}") + "\n" for lines in lists)
    spec.write_text(spec.read_text() + pasted)
    results = [record.result for record in analysed(spec).results["lactate"].records]
    assert {result.status for result in results} == {"ok"}
    left_out = [s.lactate for result in results for s in result.test.samples if s.excluded]
    assert sorted(left_out) == [1.0, 9.9, 16, 17, 31, 68]
    assert [result.test.subject for result in results if result.test.accepted is not None] == ["Ed"]


def test_a_pasted_acceptance_covers_only_what_the_review_showed(tmp_path):
    def status(rows, keys):
        return analysed(lab(tmp_path, rows, keys)).results["lactate"].records[0].result.status

    rows = stage_rows("Ed", "2026-03-02", TEST_A).replace(",150\n", ",510\n")
    (first,) = to_paste(tmp_path, rows)
    assert status(rows, first) == "ok"
    rows = rows.replace(",200,1.6,", ",200,16,")
    assert status(rows, first) == "review" and status(rows, "accept: [{subject: Ed}]") == "ok"
    result = analysed(lab(tmp_path, rows, first)).results["lactate"]
    (decision,) = decisions(result, Loads("W", language()))
    assert status(rows, decision.accept) == "ok"


def test_a_wrong_unit_is_not_mended_by_leaving_samples_out(tmp_path):
    in_mg = {load: 40 * value for load, value in TEST_A.items()}
    assert not any("exclude" in each for each in to_paste(tmp_path, stage_rows("Ann", 1, in_mg)))


def test_doubts_from_reading_are_shown_with_their_cell_and_reach_no_athlete(tmp_path):
    rows = stage_rows("Ann", 1, {**TEST_A, 200: "1.6 or 2"}) + stage_rows("Bo", 1, TEST_A, 1.1)
    made = jobs(lab(tmp_path, rows, "accept: [{subject: Zebedee}]"))
    page = look_at(made["review.pdf"]).pages[0]
    assert "1.6 or 2" in page and "D4" in page and "no subject 'Zebedee'" in page
    assert "subject: Ann" not in page
    assert "athletes/Ann.pdf" not in made and "athletes/Bo.pdf" in made


def test_a_row_that_may_be_a_result_gets_its_own_entry_but_is_not_pasted_unseen(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A) + "Ann,1,268,4.0,177\n" + stage_rows("Bo", 1, TEST_A, 1.1)
    result = analysed(lab(tmp_path, rows)).results["lactate"]
    (decision,) = decisions(result, Loads("W", language()))
    assert not lists_to_paste([decision], result)
    settled = (
        analysed(lab(tmp_path, rows, decision.exclude)).results["lactate"].athletes["Ann"][0].result
    )
    assert settled.status == "ok"
    assert [sample.intensity for sample in settled.test.samples if sample.excluded] == [268]
