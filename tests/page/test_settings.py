"""The settings and the offers, where a browser would add nothing."""

import re
import shutil

import openpyxl
import pytest
from club import LACTATE, LOADS, RATES, run, write_test
from forms import Forms
from lab_files import save
from layouts import more_labs, other_labs
from squad import edit
from support import ROOT, reference
from tabs import FROM_THE_PAGE

import stagewise
from stagewise.analyses.lactate.layout import Layout
from stagewise.kinds import load_spec
from stagewise.page.offers.folder import sources
from stagewise.page.offers.roles import ROLES
from stagewise.page.watch import spreadsheets
from stagewise.spec.editing import edited

HEADINGS = ["id", "visit", "watts", "lactate", "hr"]
SPEC = """\
data:
  steps: {%s}
reports: {athletes: {kind: athlete}}
analyses:
  lactate:
    kind: lactate
    data: steps
    subject: id
    test: visit
    intensity: watts
    lactate: lactate
    heart_rate: hr
    methods: [fixed_4]
"""


def visit(label, more=0.0, headings=HEADINGS):
    stages = zip(LOADS, LACTATE["A1"], RATES, strict=True)
    return [headings, *(["A1", label, x, round(y + more, 1), rate] for x, y, rate in stages)]


@pytest.fixture
def lab(tmp_path, new_tab):
    def lab(files, data, more=""):
        for name, content in files.items():
            save(tmp_path / name, content)
        return new_tab(save(tmp_path / "stagewise.yaml", SPEC % data + more)).open()

    return lab


def send(tab, kind, at=0, **changes):
    """Returns what was said against it, if anything."""
    action, values = Forms(tab.html).marked(kind)[at]
    if kind == "setup":
        tab.open(action.removeprefix("/token/"), **values | changes)
        return None
    response = tab.client.post(
        action, data=values | changes, follow_redirects=True, **FROM_THE_PAGE
    )
    # A redirect means that it was saved, even if another problem is left.
    if not response.history:
        return response.text
    tab.html = response.text
    return None


def offers(tab):
    return len(Forms(tab.open().html).marked("offer"))


def labels(tab):
    (result,) = (r for r in tab.session.workspace.study.results.values() if hasattr(r, "athletes"))
    return [(r.result.test.test, r.result.status) for r in next(iter(result.athletes.values()))]


def test_every_key_that_names_a_column_is_a_role(tab):
    texts = {key for key, f in Layout.model_fields.items() if "column" in str(f.description)}
    assert texts - ROLES.keys() == {"roles"}
    assert ROLES.keys() <= Layout.model_fields.keys()
    assert all(f'value="{role}"' in tab.open("setup/data").html for role in ROLES)


@pytest.mark.parametrize("example", ["squad", "carts"])
def test_an_example_gets_no_offer_and_an_untouched_form_changes_nothing(tmp_path, new_tab, example):
    tab = new_tab(shutil.copytree(ROOT / "examples" / example, tmp_path / "a") / "stagewise.yaml")
    assert offers(tab) == 0
    for screen in ("lab", "data"):
        send(tab.open(f"setup/{screen}"), "setup")
        assert "Nothing was changed" in tab.text


def test_nothing_is_saved_or_undone_over_a_spec_that_changed_meanwhile(tab):
    send(tab.open("setup/lab"), "setup", **{"lab/name": "New"})
    edit(tab.spec, "Example Lab", "Theirs")
    assert "changed meanwhile" in send(tab, "review")
    send(tab.open("setup/lab"), "setup", **{"lab/contact": "Call us"})
    assert not send(tab, "review")
    edit(tab.spec, "Theirs", "Others")
    assert "changed meanwhile" in send(tab, "saved")
    assert (load_spec(tab.spec).lab.name, load_spec(tab.spec).lab.contact) == ("Others", "Call us")


def test_saving_keeps_line_ends_takes_no_password_and_counts_lapsing_approvals(tab):
    tab.spec.write_bytes(tab.spec.read_bytes().replace(b"\n", b"\r\n"))
    run("approve", tab.spec, "--subject", "A1")
    changes = {"analyses/lactate/zones": "three", "mail/user": "lab", "mail/password": "secret"}
    send(tab.open("setup/lab"), "setup", **changes)
    assert re.search("1 approved report changes.*other zones", tab.text)
    assert not send(tab, "review")
    saved = tab.spec.read_bytes()
    assert (b"secret" in saved, saved.count(b"\n")) == (False, saved.count(b"\r\n"))


@pytest.mark.parametrize(
    ("screen", "changes", "said"),
    [
        ("lab", {"mail/from": "nobody"}, "Sender's address: "),
        ("data", {"column:lactate": ""}, "One column must be: Lactate"),
        ("data", {"column:name": "mass", "column:hr": "mass"}, "Only one column"),
        ("data", {"column:email": "lactate"}, "is not a"),
        ("data", {"files": []}, "Tick at least one"),
    ],
)
def test_unusable_settings_are_explained_and_cannot_be_saved(tab, screen, changes, said):
    send(tab.open(f"setup/{screen}"), "setup", **changes)
    assert (said in tab.text, "Save the settings" in tab.text) == (True, False)


def test_tests_are_put_in_another_order_and_an_unused_column_stays_unused(lab):
    rows = visit("b") + visit("c", 0.2)[1:] + visit("a", 0.4)[1:]
    tab = lab({"t.csv": rows}, "file: t.csv", "    order: [b, c, a]\n")
    send(tab.open("setup/data"), "setup", **{"place:a": "1", "column:hr": ""})
    assert not send(tab, "review")
    assert (offers(tab), [label for label, _ in labels(tab)]) == (0, ["a", "b", "c"])


def test_a_wrong_file_and_its_columns_are_exchanged_in_one_saving(lab):
    other = visit("2", headings=["Who", "No", "P", "La", "Puls"])
    tab = lab({"t.csv": visit("1"), "u.csv": other}, "file: t.csv")
    send(tab.open("setup/data"), "setup", files="u.csv")
    roles = ["subject", "test", "intensity", "lactate", "heart_rate"]
    send(tab, "setup", **{f"column:{c}": role for c, role in zip(other[0], roles, strict=True)})
    assert not send(tab, "review")
    assert (offers(tab), labels(tab)) == (0, [("2", "ok")])


def test_only_files_with_tests_that_nothing_reads_are_new(lab):
    files = ["t.csv", "stagewise.entered.csv", "reports/results/samples.csv", "~$t.csv"]
    tab = lab({"t.csv": visit("1"), "budget.csv": "item,cost\nstrips,120\n"}, "file: t.csv")
    for name in files[2:]:
        save(tab.spec.parent / name, visit("1"))
    save(tab.spec.parent / files[1], "")
    assert offers(tab) == 0
    save(tab.spec.parent / "2026" / "may" / "u.csv", visit("2", 0.2))
    assert offers(tab) == 1


NEW = {
    "file": ({"u.csv": visit("b", 0.2)}, "[a, b]"),
    "sheet": ({"t.xlsx": {"One": visit("a"), "Two": visit("b", 0.2)}}, "[a, b]"),
    "time point": ({"t.xlsx": {"One": visit("a") + visit("b", 0.2)[1:]}}, "[a]"),
}


@pytest.mark.parametrize("data", ["file: t.xlsx", "file: t.xlsx, sheet: One"])
@pytest.mark.parametrize("did", ["take", "leave"])
@pytest.mark.parametrize("what", NEW)
def test_what_is_new_is_taken_or_left_for_good_and_check_agrees(lab, new_tab, what, did, data):
    files, order = NEW[what]
    tab = lab({"t.xlsx": {"One": visit("a")}} | files, data, f"    order: {order}\n")
    assert labels(tab)[0] == ("a", "ok")
    assert not send(tab, "offer", did=did)
    fresh = new_tab(tab.spec)
    assert (offers(fresh), labels(fresh)) == (0, [("a", "ok"), ("b", "ok")][: 1 + (did == "take")])
    assert stagewise.check(tab.spec).status == 0


@pytest.mark.parametrize(
    ("files", "data"),
    [
        ({"t.xlsx": {"Renamed": visit("1")}}, "file: t.xlsx, sheet: One"),
        ({"moved/a.csv": visit("1")}, "file: tests/*.csv"),
        (
            {"t.csv": visit("1", headings=[*HEADINGS[:3], "La", "hr"])},
            "file: t.csv, heading: lactate",
        ),
        ({"t.csv": visit("1", headings=["Who", "No", "Power", "La", "Puls"])}, "file: t.csv"),
        ({"t.csv": visit("pre") + visit("post", 0.2)[1:]}, "file: t.csv"),
        ({"t.xlsx": {"A": visit("1")}, "u.xlsx": {"B": visit("2", 0.2)}}, "file: t.xlsx, sheet: A"),
    ],
)
def test_taking_each_first_suggestion_mends_the_spec(lab, files, data):
    tab = lab(files, data)
    for _ in range(5):
        if offers(tab):
            assert not send(tab, "offer", did="take")
    assert (offers(tab), stagewise.check(tab.spec).status) == (0, 0)
    assert [status for _, status in labels(tab)] == ["ok"] * max(len(files), len(labels(tab)))
    assert tab.open_test("A1", labels(tab)[0][0]).text.count("164")


@pytest.mark.parametrize(
    ("files", "data"),
    [
        ({"t.csv": visit("1", headings=[*HEADINGS[:4], "Puls"])}, "file: t.csv"),
        ({"t.csv": visit("1")}, "file: [t.csv, gone.csv]"),
    ],
)
def test_without_a_column_or_file_the_rest_is_shown_and_nothing_is_approved(lab, files, data):
    tab = lab(files, data)
    assert labels(tab) == [("1", "ok")]
    assert "First settle" in tab.open_report("A1").press("approve")
    assert not send(tab.open(), "offer", did="leave")
    assert not tab.open_report("A1").press("approve")
    assert offers(tab) == 0


@pytest.mark.parametrize("did", ["take", "leave"])
def test_a_lab_with_typed_tests_alone_has_settings_and_is_offered_a_file(tmp_path, new_tab, did):
    tab = new_tab(tmp_path / "stagewise.yaml").open("typing")
    assert not tab.press("", name="Bob Sample", sport="cycling W ")
    entry = re.search(r'data-entry="(.*?)"', tab.html)[1]
    for stage, value in enumerate(LACTATE["B2"], 1):
        form = {"entry": entry, "field": f"lactate-{stage}", "value": value, "was": ""}
        tab.client.post("/token/typing/value", data=form, **FROM_THE_PAGE)
    assert not tab.press("", "typing/finish")
    assert "The data" not in tab.open("setup/lab").text
    send(tab.open("setup/lab"), "setup", **{"analyses/cycling/lt2": "dmax", "lab/name": "Ours"})
    assert "change for Bob Sample" in tab.text
    assert (send(tab, "review"), offers(tab)) == (None, 0)
    save(tmp_path / "old.csv", visit("2026-03-25"))
    assert not send(tab.open(), "offer", did=did)
    (result,) = tab.session.workspace.study.results.values()
    assert (offers(tab), result.settings.lt2) == (0, "dmax")
    assert len(result.athletes) == 1 + (did == "take")


def test_a_file_of_another_sport_is_not_mixed_with_the_first(lab):
    runs = [["B2", x / 20, y] for x, y in zip(range(160, 400, 40), LACTATE["B2"], strict=True)]
    tab = lab({"t.csv": visit("1"), "u.csv": [["id", "Speed", "lactate"], *runs]}, "file: t.csv")
    assert not send(tab, "offer", did="take")
    read = [(a.sport, a.unit) for a in load_spec(tab.spec).analyses.values()]
    assert (offers(tab), sorted(read)) == (0, [("cycling", "W"), ("running", "km/h")])


@pytest.mark.parametrize(
    "name", ["triathletes_folder", "bike_and_run_sheets", "lactate_in_mg_per_dl"]
)
def test_a_drafted_lab_is_offered_nothing_until_a_file_comes(tmp_path, new_tab, name):
    (other_labs.LABS | more_labs.LABS)[name](tmp_path)
    files = spreadsheets(tmp_path)
    tab = new_tab(tmp_path / "stagewise.yaml").open("draft", data=next(iter(sources(files))))
    assert (tab.press(""), offers(tab)) == (None, 0)
    (tmp_path / "later").mkdir()
    shutil.copy(tmp_path / files[0], tmp_path / "later")
    assert offers(tab) == 1


@pytest.mark.parametrize("as_sheets", [False, True])
def test_retests_without_a_date_are_named_for_their_file_or_sheet(tmp_path, new_tab, as_sheets):
    tab, months = new_tab(tmp_path / "stagewise.yaml"), {}
    for more, month in enumerate(["march", "april", "may"]):
        months[month] = [[row[0], *row[2:]] for row in visit("", more / 5)]
        name = "t.xlsx" if as_sheets else f"{month}.csv"
        save(tmp_path / name, months if as_sheets else months[month])
        assert tab.spec.exists() or not tab.open("draft", data=name).press("")
        for _ in range(more):
            assert offers(tab) == 1
            assert not send(tab, "offer", did="take")
    assert (offers(tab), labels(tab)) == (0, [(month, "ok") for month in months])


def test_a_folder_of_files_reads_a_new_one_without_asking(tab):
    write_test(tab.spec, "C3")
    assert (offers(tab), "Cleo" in tab.text) == (0, True)


def test_the_cycling_study_and_its_models_follow_a_new_workbook_and_headings(tmp_path, new_tab):
    book = openpyxl.load_workbook(
        shutil.copy(reference("cyclingStudy.xlsx"), tmp_path), data_only=True
    )
    example = (ROOT / "examples" / "cycling-study" / "stagewise.yaml").read_text("utf-8")
    quicker = {
        ("analyses", "lactate", "methods"): "fixed_4",
        ("analyses", "progress", "outcome"): "fixed_4",
        **dict.fromkeys([("analyses", "methods"), ("analyses", "cyclists"), ("reports",)]),
    }
    tab = new_tab(save(tmp_path / "stagewise.yaml", edited(example, quicker, "example")))
    head, *rows = book.active.values
    later = [
        [
            round(0.9 * v, 2) if "lac." in h and isinstance(v, float) else v
            for h, v in zip(head, row, strict=True)
        ]
        for row in rows[:2]
    ]
    head = [name.replace("lac.", "La ").replace("timepoint", "visit") for name in head]
    save(tmp_path / "week 16.xlsx", [head, *([*row[:2], "meso4", *row[3:]] for row in later)])
    for words in ["week 16.xlsx holds", "column timepoint", "column lac.", "called meso4"]:
        at = [words in text for text in re.findall(r'offer".*\n *<p>(.*)', tab.open().html)]
        assert not send(tab, "offer", at.index(True), did="take")
    assert labels(tab)[-2:] == [("meso3", "ok"), ("meso4", "ok")]
    assert load_spec(tab.spec).analyses["progress"].levels["meso4"] == 16


def test_a_file_that_states_its_sports_and_units_is_asked_little(tmp_path, new_tab):
    rows = [["Athlete", "Sport", "Unit", "Load", "Lactate"]]
    for who, sport, unit, scale in [("A1", "cycling", "W", 1), ("B2", "running", "km/h", 0.06)]:
        rows += [[who, sport, unit, x * scale, y] for x, y in zip(LOADS, LACTATE[who], strict=True)]
    save(tmp_path / "t.csv", rows)
    tab = new_tab(tmp_path / "stagewise.yaml").open("draft", data="t.csv")
    assert 'name="answer:' not in tab.html
    assert not tab.press("")
    save(tmp_path / "u.csv", [rows[0], *([f"X{r[0]}", *r[1:4], r[4] + 0.2] for r in rows[1:])])
    assert not send(tab.open(), "offer", did="take")
    assert re.search("XA1 Cycling.*XB2 Running", tab.text)
