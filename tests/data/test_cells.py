import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stagewise.analyses.lactate.reading.samples import as_lactate, as_load
from stagewise.data.cells import CellError, as_label, as_number, looks_numeric, natural_key
from stagewise.data.dates import as_date, date_order
from stagewise.data.files.header import find_header_row
from stagewise.data.files.sheet import Sheet, column_letters, column_number
from stagewise.data.table import Column
from stagewise.data.times import as_duration, as_pace
from stagewise.problems import InputError, Place


def column(*values, order=()):
    return Column("x", values, lambda row: Place("f", line=row + 2), order)


@given(
    st.integers(-(10**9), 10**9),
    st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0"), (".", "'")]),
    st.sampled_from(["", " ", " W", "w"]),
)
def test_a_number_in_any_local_spelling(hundredths, marks, unit):
    text = f"{hundredths / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
    assert as_number(text + unit, "W") == hundredths / 100


@given(st.one_of(st.text(max_size=12), st.text("0123456789.,:'-/e <", max_size=12)))
def test_no_text_gets_past_the_parsers_as_a_crash(text):
    for parse in [
        as_number,
        as_duration,
        lambda value: as_pace(value, "min/km", None),
        lambda value: as_date(value, None),
        lambda value: as_lactate(value, 0.5),
    ]:
        try:
            parse(text)
        except CellError as error:
            assert str(error).endswith(".")
    assert not (looks_numeric(text) and as_label(text) is None)


@pytest.mark.parametrize(
    "text", ["1..2", "1,2,3", "1 2", "2.1*", "inf", "1_0", "1e999", "4 kg", "#N/A", "1,234"]
)
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(CellError):
        as_number(text, "W")


@given(st.integers(45, 900))
def test_a_pace_however_it_is_stored(seconds):
    minutes, rest = divmod(seconds, 60)
    for value in [
        f"{minutes}:{rest:02}",
        f"{minutes}'{rest:02}\"",
        f"{minutes}:{rest:02} /km",
        f"{minutes:02}:{rest:02}:00",
        f"00:{minutes:02}:{rest:02}",
        datetime.time(minutes, rest),
        datetime.time(0, minutes, rest),
        datetime.timedelta(seconds=seconds),
    ]:
        assert as_pace(value, "min/km", None) == seconds
    assert as_pace(f"{minutes}.{rest:02}", "min/km", "minutes.seconds") == seconds
    assert as_pace(seconds / 60, "min/km", "decimal_minutes") == pytest.approx(seconds)


def test_a_pace_is_a_speed_in_metres_a_second():
    assert as_load("2:05", "min/500m", None) == 4
    with pytest.raises(CellError, match=r"4:30 or 4:18.*`pace: minutes.seconds`"):
        as_load(4.3, "min/km", None)


@given(st.dates(datetime.date(1990, 1, 1), datetime.date(2060, 1, 1)))
def test_a_date_in_any_common_spelling(day):
    for form in ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"]:
        assert as_date(day.strftime(form), None) == day
    assert as_date(day.strftime("%Y-%m-%dT09:30:00Z"), None) == day
    assert as_date(day.strftime("%m/%d/%Y 9:30 AM"), "month_first") == day


def test_dates_in_german_norwegian_and_as_a_serial_number():
    for value in ["25. März 2026", "25. mars 2026", 46106]:
        assert as_date(value, None) == datetime.date(2026, 3, 25)


def test_only_dates_that_agree_settle_the_order():
    assert date_order(["03/04/2026", "25/04/2026", "2026-01-02"]) == "day_first"
    assert date_order(["04/25/2026", "25/04/2026"]) is None


@given(
    st.lists(
        st.sampled_from([["Title"], [], ["Date:", "2026-03-25"], ["# a", "b", "c"]]), max_size=6
    ),
    st.integers(3, 12),
    st.booleans(),
    st.lists(st.sampled_from([1.5, "2,5", "NA", "Lo", None]), min_size=2, max_size=30),
)
def test_the_header_is_found_under_any_titles(titles, width, units, readings):
    head = ["id", *(f"x{n}" for n in range(1, width))]
    body = [["A", 100, *[reading] * (width - 2)] for reading in readings]
    rows = [*titles, head, *[[None, *["W"] * (width - 1)]] * units, *body]
    assert find_header_row(Sheet("f", None, rows)) == len(titles)


def test_columns_are_lettered_as_in_a_spreadsheet():
    for number, letters in [(0, "A"), (25, "Z"), (26, "AA"), (701, "ZZ"), (16383, "XFD")]:
        assert (column_letters(number), column_number(letters)) == (letters, number)


def test_ids_stay_as_written():
    assert column("007", 7.0, "a 1", "A 1", "None", "NA").ids() == [
        "007",
        "7",
        "a 1",
        "A 1",
        "None",
        None,
    ]
    assert sorted(["P10", "P2", "10", "9"], key=natural_key) == ["9", "10", "P2", "P10"]


def test_labels_ignore_case_except_in_genotypes():
    assert column("Pre", "pre ", "pre", "1.0", 1, "0,5").labels() == [*["pre"] * 3, "1", "1", "0.5"]
    assert column("aa", "Aa", "AA").levels() == ["AA", "Aa", "aa"]


def test_levels_rise():
    assert column("10", -2, "0,5").levels() == ["-2", "0.5", "10"]
    assert column("1.2.2026", "30.1.2026").levels() == ["30.1.2026", "1.2.2026"]
    assert column("post", "PRE", order=("pre", "post")).levels() == ["pre", "post"]


def test_a_stray_word_in_a_column_of_numbers_is_named():
    numbers = column(1, "2,5", "high")
    assert numbers.is_numeric()
    with pytest.raises(InputError, match="f, line 4: 'high' is not a number"):
        numbers.numbers()
    with pytest.raises(InputError, match="mixes kg and lb"):
        column("70 kg", "154 lb").numbers()
