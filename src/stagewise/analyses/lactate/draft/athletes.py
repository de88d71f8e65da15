"""Drafts whose tests these are: from a column, or from the names of files, sheets and folders."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    groups_of,
    in_blocks,
    sizes,
    texts,
)
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey
from stagewise.data.cells import fold, or_none
from stagewise.data.dates import as_date, as_month, date_order, looks_like_date
from stagewise.data.files.fields import name_in
from stagewise.data.looks import is_word
from stagewise.data.meanings import (
    AGE,
    TIME_POINT,
    meaning_of,
    says,
    sport_named,
    study_phase,
    words_of,
)
from stagewise.data.table import Column, Table, label_key
from stagewise.data.vocabulary import SEASONS, sample_class
from stagewise.spec.data import FormField

FULL_NAME = "full_name"
Fields = dict[str, dict[str, str]]
_NAMING = ("subject", "name", "last_name", "first_name")
# Between one athlete's tests.
_MOST_GAIN = {"mass": 1.12, "height": 1.03}
# A squad is tested within days, and one athlete weeks apart.
_LEAST_DAYS_APART = 7
# What folders and files are called that hold a whole lab's tests, or a squad's or a season's.
_NO_NAMES = (
    r"\w*(dat(a|en|os|i)|tests?|tester|la[ck]ta\w*|results?|exports?|files|squad|team|club|group|gruppe"
    r"|study|studie|kader|season)|raw|lab|csv|input|forms|new|all|downloads|desktop|juniors?|seniors?"
    r"|\w*(lab|labs|labor\w*|institut\w*|universit\w*|cent(er|re)|zentrum|senter|clinic|klinikk?|camp"
    r"|lager|samling|proje[ck]t|prosjekt|saison|sesong|diagnosti[ck]s?)|pilot|cohort|class|students"
    r"|elite|youth|wom[ae]n|m[ae]n|girls|boys|damen|herren|damer|herrer"
)
# "Roller skiing" is the longest name of a sport. More words say something else too.
_WORDS_OF_A_SPORT = 2
# A bare "ID" may number the tests, so "Athlete" comes first.
_BEST_IDS = ("subject", "bare id", FULL_NAME, *_NAMING[1:])
_SPLITS = (("last_word", "before_last_word"), ("first_word", "after_first_word"))


def full_name(columns: Columns) -> dict[str, Any]:
    """Beside a first name, "Name" is the family name, which siblings share."""
    first, last, name = map(columns.first, ("first_name", "last_name", "name"))
    parts = [first, last or name] if first else [name, last]
    names = [column.name for column in parts if column]
    return {FULL_NAME: {"combine": names}} if len(names) == 2 else {}


def _names_a_day(text: str) -> bool:
    return looks_like_date(text) or bool(re.fullmatch(r"20\d{6}", text))


def names_a_time(text: str) -> bool:
    """Such as 2026-03-25, Pre, Spring, T2 and Visit 3."""
    phase, rest = study_phase(text)
    is_numbered = meaning_of(text) == "test" or bool(re.fullmatch(r"[tv] ?\d", fold(text)))
    return bool(
        _names_a_day(text)
        or as_month(text)
        or (as_month(f"{text} 2026") and is_word(text))
        or sample_class(text) in ("rest", "recovery")
        or (phase is not None and not words_of(rest))
        or re.sub(r"[\W\d_]", "", fold(text)) in SEASONS
        or is_numbered
    )


def _are_only_numbered(names: list[str]) -> bool:
    """Whether most are such as 1, Test 2 or export_3. P01, Athlete 2 and Week 3 say more."""
    stems = Counter(words_of(n) for n in names if re.search(r"\d", n) and not looks_like_date(n))
    stem, count = stems.most_common(1)[0] if stems else ("", 0)
    is_code = re.fullmatch("[a-su-z]|[a-z]{2,3}", stem) or meaning_of(stem) == "subject"
    return count > max(1, len(names) / 2) and not (is_code or says(stem, TIME_POINT))


def _may_be_a_name(text: str) -> bool:
    """One or two words that mean nothing else. In capitals, they are as likely a lab's."""
    if text.isupper() or not re.fullmatch(r"[^\W\d_]+([ _-][^\W\d_]+)?", text):
        return False
    is_sport = sport_named(text) or sport_named(text.removesuffix("s"))
    return not (is_sport or says(text, _NO_NAMES) or meaning_of(text) or names_a_time(text))


class Origins:
    """What the names of the files, sheets and folders say about the rows in them."""

    def __init__(self, table: Table) -> None:
        self.places = table.sheets()
        self.fields: Fields = {}
        self._unexplained: list[dict[str, str]] = []
        files = {place.file for place in self.places}
        for what in ["sheet"] * (len(self.places) > len(files)) + ["file", "folder"]:
            self._explain(what)

    def _names(self, field: dict[str, str]) -> list[str]:
        settings = FormField.model_validate(field)
        return list(dict.fromkeys(name_in(place, settings) or "" for place in self.places))

    def _explain(self, what: str) -> None:
        whole = {"name_of": what}
        if not self.tells_apart(whole) and what != "file":
            return
        left = whole
        for part, rest in () if self._meaning(whole) else _SPLITS:
            others = whole | {"part": rest}
            if all(self._names(others)) and (meaning := self._meaning(whole | {"part": part})):
                self.fields.setdefault(meaning, whole | {"part": part})
                left = others
                break
        meaning = self._meaning(left) or ("test" if _are_only_numbered(self._names(left)) else None)
        if not meaning or self.fields.setdefault(meaning, left) != left != whole:
            self._unexplained.append(left)

    def _meaning(self, field: dict[str, str]) -> str | None:
        names = self._names(field)
        if all(map(_names_a_day, names)):
            return "date"
        if len(names) < 2:
            return None
        if set(map(sample_class, names)) - {"rest"} == {"stage", "recovery"}:
            return None if re.search(r"\d", "".join(names)) else "role"
        if all(len(words_of(n).split()) <= _WORDS_OF_A_SPORT and sport_named(n) for n in names):
            return "sport" if "part" in field or all(" " not in n for n in names) else None
        # The last words of Ann 1, Ann 2 and Bo 1 repeat. Those of Athlete 1 and Athlete 2 do not.
        repeats = field.get("part") == "last_word" and len(names) < len(
            self._names({"name_of": field["name_of"]})
        )
        return "test" if all(names_a_time(n) or (repeats and n.isdigit()) for n in names) else None

    def for_athletes(self) -> dict[str, dict[str, str]]:
        """The names that could be ids, by how a question calls them, the likeliest first."""
        varied = sorted(self._unexplained, key=lambda field: not self.tells_apart(field))
        whole = [{"name_of": "file"}, {"name_of": "folder"}]
        # Files that are named for their dates, or are numbered, are no athletes.
        timed = [self.fields.get(key, {}).get("name_of") for key in ("test", "date")]
        whole.sort(key=lambda field: field["name_of"] in timed and self.tells_apart(field))
        return {
            f"the {field['name_of']}'s name, as in {self._names(field)[0]}": field
            for field in [*varied, *whole]
            if all(self._names(field))
        }

    def tells_apart(self, field: dict[str, str]) -> bool:
        return len(self._names(field)) > 1

    def names_athletes(self) -> bool:
        return any(map(self.tells_apart, self._unexplained))

    def may_count_a_squad(self) -> bool:
        """Whether the names only count, unless they count tests under one athlete's name."""
        names = self.names_for("test")
        owner = self._names(next(iter(self.for_athletes().values())))[0]
        return _are_only_numbered(names) and not (
            _may_be_a_name(owner) and all(map(names_a_time, names))
        )

    def names_for(self, meaning: str) -> list[str]:
        return self._names(self.fields[meaning]) if meaning in self.fields else []

    def is_clear(self) -> bool:
        """With names of both files and sheets unexplained, either may be the athlete's."""
        return sum(map(self.tells_apart, self._unexplained)) < 2

    def for_tests(self, subject: dict[str, str] | None) -> Fields:
        varied = [f for f in self._unexplained if f != subject and self.tells_apart(f)]
        return {"origin": varied[0]} if varied else {}


def draft_subject(
    columns: Columns, origins: Origins, interview: Interview
) -> tuple[SpecKey, Fields]:
    """The analysis's `subject`, and any field that it needs."""
    able = [column for column in columns.plain if not column.twins and in_blocks(columns, column)]
    headed = [c for c in able if c.name == FULL_NAME or columns.meaning(c) in _NAMING]
    headed.sort(key=lambda column: _rank(column, columns))
    unknown = [c for c in able if not columns.meaning(c) and c not in headed and _may_be_ids(c)]
    from_names = origins.for_athletes()
    guess: str | None = None
    check = ""
    if headed:
        guess = headed[0].name
    elif unknown and unknown[0].name == next(iter(columns.table.columns)):
        rivals = [c for c in unknown[1:] if _is_a_rival(c, unknown[0], columns)]
        guess, check = None if rivals else unknown[0].name, "this column holds the athletes' ids"
    elif (
        origins.is_clear()
        and all(len(texts(column)) == 1 for column in unknown)
        and (origins.names_athletes() or _may_be_one(columns, origins))
    ):
        guess = next(iter(from_names))
        check = f"the athlete's id is {guess}"
    choices = [*(c.name for c in [*headed, *unknown]), *from_names, *(c.name for c in able)]
    key = interview.choose("subject", "What holds the athletes' ids?", choices, guess, check)
    if key.to_fill_in:
        listed = "; ".join(column.name for column in headed or unknown)
        hint = (
            f"Which column holds the athletes' ids? One of: {listed}."
            if listed
            else f"No column says whose tests these are. If the athlete's id is {key.value}, write "
            "`subject` here. Otherwise add a column of ids, and run `stagewise init` again."
        )
        key = replace(key, to_fill_in=hint)
    if key.value in from_names:
        return replace(key, value="subject"), {"subject": from_names[key.value]}
    return key, {}


def _is_a_rival(column: Column, first: Column, columns: Columns) -> bool:
    """Other words could be the ids. So could numbers that part the tests of a site or a club."""
    if is_word(texts(column)[0]):
        return len(texts(column)) > 1
    rows = columns.table.row_count
    parts = len(groups_of([first, column], rows)) > len(groups_of([first], rows))
    return parts and in_blocks(columns, column, first)


def _may_be_one(columns: Columns, origins: Origins) -> bool:
    """Whether tests without ids look like one athlete's log, and not like a squad's."""
    if not all(map(texts, columns.table.headed(*_NAMING))):
        return False
    personal = columns.of_tests("birth_date", "email", "group", "sex")
    if any(len(set(map(label_key, texts(column)))) > 1 for column in personal):
        return False
    for meaning, most in _MOST_GAIN.items():
        found = [size for column in columns.of_tests(meaning) for size in given_sizes(column)]
        if found and max(found) >= most * min(found):
            return False
    dates = [text for column in columns.of_tests("date")[:1] for text in texts(column)]
    dates = dates or origins.names_for("date")
    # Where the order of day and month is open, init asks for that too.
    order = date_order(dates) or "day_first"
    days = sorted({date.toordinal() for text in dates if (date := or_none(as_date, text, order))})
    gaps = [later - earlier for earlier, later in pairwise(days)]
    ages = [age for c in columns.of_tests("detail") if says(c.name, AGE) for age in given_sizes(c)]
    if ages and max(ages) - min(ages) > 1 + sum(gaps) / 365:
        return False
    tests = [column for column in columns.of_tests("test") if in_blocks(columns, column)][:1]
    labels = [text for column in tests for text in texts(column)]
    if gaps:
        return median(gaps) >= _LEAST_DAYS_APART and len(labels) <= len(days)
    # Test 1, Test 2 and so on may as well count a squad.
    is_timed = any(says(column.name, TIME_POINT) for column in tests)
    return is_timed or not (_are_only_numbered(labels) or origins.may_count_a_squad())


def _rank(column: Column, columns: Columns) -> int:
    if words_of(column.name) in ("id", "code", "record id"):
        return _BEST_IDS.index("bare id")
    return _BEST_IDS.index(FULL_NAME if column.name == FULL_NAME else columns.meaning(column))


def _may_be_ids(column: Column) -> bool:
    labels = texts(column)
    if all(names_a_time(text) or sample_class(text) or sport_named(text) for text in labels):
        return False
    return all(number is None or number.is_integer() for number in sizes(column))
