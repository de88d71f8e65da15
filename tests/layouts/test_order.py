"""`init` takes the order of the tests from the data, or asks for it."""

import datetime
import random

import pytest
from lab_files import save
from layouts.drafts import checked, initialised
from layouts.other_labs import WATTS

from stagewise import InputError
from stagewise.analyses.lactate.draft.spec import draft_spec

HEAD = ["Watt", "Lactate"]
SQUAD = {"Ann": 0, "Bo": 2.5}


def curve(fitness):
    return [
        round(1 + 0.07 * fitness + 0.03 * n + (9 - 0.9 * fitness) * (n / 5) ** 4, 1)
        for n in range(6)
    ]


def rows(fitness, *before):
    return [[*before, *step] for step in zip(WATTS, curve(fitness), strict=True)]


def squad(visit, *before):
    return [row for name, own in SQUAD.items() for row in rows(own + visit, name, *before)]


def long(folder, labels, heading="Test"):
    body = (row for at, label in enumerate(labels) for row in squad(at, label))
    return save(folder / "t.csv", [["Name", heading, *HEAD], *body])


def wide(folder, labels):
    body = ([n, t, *curve(own + at)] for n, own in SQUAD.items() for at, t in enumerate(labels))
    return save(folder / "t.csv", [["Name", "Test", *(f"La {w}" for w in WATTS)], *body])


def sheets(folder, labels):
    content = {label: [["Name", *HEAD], *squad(at)] for at, label in enumerate(labels)}
    return save(folder / "t.xlsx", content)


def files(folder, labels):
    for at, label in enumerate(labels):
        save(folder / "lab" / f"{label}.csv", [["Name", *HEAD], *squad(at)])
    return folder / "lab"


def own_files(folder, labels):
    for at, label in enumerate(labels):
        for name, own in SQUAD.items():
            save(folder / "lab" / f"{name}_{label}.csv", [HEAD, *rows(own + at)])
    return folder / "lab"


def anns(found):
    assert found.status == 0
    return [test.test for _, test in found.tests if test.subject == "Ann"]


def answered(path, truth):
    """The spec, once each question is answered with the earliest of its choices."""
    answers = {}
    while asked := [q for q in draft_spec(path, path.parent, answers).questions if q.required]:
        answers[asked[0].key] = min(asked[0].choices, key=truth.index)
    return checked(path.parent, draft_spec(path, path.parent, answers).text)


@pytest.mark.parametrize("layout", [long, wide, sheets, files, own_files])
@pytest.mark.parametrize(
    "truth", ["winter spring autumn", "Winter Frühjahr Herbst", "vår sommer høst"]
)
def test_an_alphabetical_order_is_asked_for(tmp_path, layout, truth):
    path = layout(tmp_path, sorted(truth.split()))
    with pytest.raises(InputError, match="Fill in `order`"):
        initialised(path)
    assert anns(answered(path, truth.split())) == truth.split()


@pytest.mark.parametrize("layout", [long, wide, sheets])
def test_one_sequence_that_is_not_alphabetical_settles_it(tmp_path, layout):
    labels = ["winter", "spring", "autumn"]
    assert anns(initialised(layout(tmp_path, labels))) == labels


@pytest.mark.parametrize(
    "truth",
    [
        "before,after",
        "vorher,nachher",
        "Vortest,Zwischentest,Nachtest",
        "før,etter",
        "pre,mid,post,follow-up",
        "Pre-season,Post-season",
        "test,retest",
        "baseline,week 4,week 12",
        "pre,meso1,meso2,meso3",
        "week -4,week -2,week 1",
        "erster,zweiter,dritter",
        "Q4 2025,Q1 2026",
    ],
)
@pytest.mark.parametrize("layout", [long, files])
def test_words_and_numbers_settle_it_however_the_rows_stand(tmp_path, layout, truth):
    labels = truth.split(",")
    assert anns(initialised(layout(tmp_path, labels[::-1]))) == labels


@pytest.mark.parametrize(
    "truth",
    [
        "pre,post,week 12",
        "pre,week 12,post",
        "screening,baseline",
        "November,January",
        "25.03,02.04",
        "250326,020426",
        "Test 25.03.26,Test 02.04.26",
    ],
)
def test_labels_that_only_seem_to_sort_are_asked_for(tmp_path, truth):
    path = files(tmp_path, labels := truth.split(","))
    with pytest.raises(InputError, match="Fill in `order`"):
        initialised(path)
    assert anns(answered(path, labels)) == labels


@pytest.mark.parametrize("labels", [["Übung", "Wettkampf"], ["økt", "åpning"], ["Camp", "base"]])
def test_rows_that_any_program_sorted_settle_nothing(tmp_path, labels):
    with pytest.raises(InputError, match="Fill in `order`"):
        initialised(long(tmp_path, labels))


def test_answers_give_any_order(tmp_path):
    truth = ["base", "build", "camp", "peak", "taper"]
    path, chance = wide(tmp_path, truth), random.Random(1)
    for _ in range(4):
        chance.shuffle(truth)
        assert anns(answered(path, truth)) == truth


def crossed(folder, first, second):
    body = [*rows(0, "Ann", first), *rows(1, "Ann", second)]
    body += [*rows(2, "Bo", second), *rows(3, "Bo", first)]
    return save(folder / "t.csv", [["Name", "Test", *HEAD], *body])


def test_athletes_whose_rows_disagree_settle_nothing(tmp_path):
    with pytest.raises(InputError, match="Fill in `order`"):
        initialised(crossed(tmp_path, "spring", "autumn"))


def test_conditions_need_no_answer(tmp_path):
    assert len(anns(initialised(crossed(tmp_path, "placebo", "caffeine")))) == 2


def test_labels_need_no_order_between_athletes_who_share_none(tmp_path):
    body = [*rows(0, "Ann", "an2"), *rows(1, "Ann", "an1"), *rows(2, "Bo", "bo1")]
    path = save(tmp_path / "t.csv", [["Name", "Test", *HEAD], *body])
    assert anns(initialised(path)) == ["an1", "an2"]


@pytest.mark.parametrize(
    "tests",
    [
        {"spring": "2025-03-25", "autumn": "2025-10-14"},
        {"48": "2025-11-25", "2": "2026-01-13"},
        {"pre": "2025-03-25", "post": "2025-03-25"},
    ],
)
def test_dates_settle_it_where_they_differ(tmp_path, tests):
    body = (row for at, label in enumerate(sorted(tests)) for row in squad(at, label, tests[label]))
    path = save(tmp_path / "t.csv", [["Name", "Test", "Date", *HEAD], *body])
    assert anns(initialised(path)) == list(tests)


@pytest.mark.parametrize(("days_ago", "is_date"), [(30, True), (9000, False)])
def test_a_birth_date_under_an_unknown_heading_is_no_tests_date(tmp_path, days_ago, is_date):
    day = datetime.date.today() - datetime.timedelta(days_ago)
    path = save(tmp_path / "t.csv", [["Name", "Dt", *HEAD], *squad(0, day)])
    assert {test.date for _, test in initialised(path).tests} == {day if is_date else None}


def test_numbers_under_an_unknown_heading_sort_only_if_they_count_or_rise(tmp_path):
    assert anns(initialised(long(tmp_path, [0, 4, 8], "Monat"))) == ["0", "4", "8"]
    assert anns(initialised(long(tmp_path, [2026, 2025], "Jahr"))) == ["2025", "2026"]
    with pytest.raises(InputError, match="Fill in `order`"):
        initialised(long(tmp_path, [21, 18], "Temp"))
