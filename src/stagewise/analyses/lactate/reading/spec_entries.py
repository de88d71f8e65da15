"""Puts the spec's `tester`, `exclude` and `accept` entries on the tests, then the page's."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stagewise.analyses.lactate.layout import Acceptance, Exclusion, Layout, TesterEntry
from stagewise.analyses.lactate.reading.grouping import stated_label
from stagewise.analyses.lactate.reading.logged_decisions import with_decisions
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.sample_names import load_or_role
from stagewise.analyses.lactate.reading.values import Parser, as_heart_rate_limit, stated_number
from stagewise.data.cells import tidy
from stagewise.data.doubts import Doubt
from stagewise.data.table import label_key
from stagewise.data.times import as_duration
from stagewise.data.vocabulary import sample_class
from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.decisions import Decision

SpecEntry = TesterEntry | Exclusion | Acceptance


class NoSuchTestError(InputError):
    """An entry names a subject or test that is not in the data."""


def decide(
    tests: list[StepTest],
    settings: Layout,
    decisions: Sequence[Decision],
    load: Parser,
    partial_data: bool,
) -> tuple[list[StepTest], list[Problem | Doubt]]:
    """Applies the entries. One that does not fit holds the tests that it may be meant for.

    Beside the tests come the doubts that hold none, and notes: where files were set aside, an
    entry may be for a test in one of them.
    """
    by_subject: dict[str, dict[str, StepTest]] = {}
    for test in tests:
        by_subject.setdefault(test.subject, {})[test.test] = test
    unmatched: list[Problem | Doubt] = []
    general_first = sorted(settings.tester, key=lambda entry: entry.test is not None)
    entries: list[SpecEntry] = [*general_first, *settings.exclude, *settings.accept]
    for entry in entries:
        own: dict[str, StepTest] = {}
        meant: list[str] = []
        try:
            own = _own_tests(entry, by_subject, settings)
            # An acceptance that is not applied leaves its test held, and needs to hold no other.
            meant = [] if isinstance(entry, Acceptance) else list(own)
            meant = _labels(entry, own, settings)
            own |= {label: _decided(own[label], entry, load, settings) for label in meant}
        except InputError as error:
            if partial_data and isinstance(error, NoSuchTestError):
                message = "This entry is not applied, as no file that could be read has its test."
                unmatched.append(Problem(entry.place(), f"{message} {error.problems[0].message}"))
                continue
            doubt = Doubt("outdated_entry", error.problems[0])
            unmatched += [] if meant else [doubt]
            own |= {
                label: replace(own[label], doubts=(*own[label].doubts, doubt)) for label in meant
            }
    tests = [by_subject[test.subject][test.test] for test in tests]
    tests, notes = with_decisions(tests, decisions, settings.unit)
    return tests, [*unmatched, *notes]


def _own_tests(
    entry: SpecEntry, by_subject: dict[str, dict[str, StepTest]], settings: Layout
) -> dict[str, StepTest]:
    subject = settings.spellings.get(entry.subject, tidy(entry.subject))
    if subject not in by_subject:
        alike = [other for other in by_subject if label_key(other) == label_key(subject)]
        if len(alike) != 1:
            message = (
                f"There is no subject '{subject}', so correct or remove this entry. "
                + suggest(subject, by_subject)
            )
            raise NoSuchTestError(Problem(entry.place("subject"), message))
        subject = alike[0]
    return by_subject[subject]


def _labels(entry: SpecEntry, own: dict[str, StepTest], settings: Layout) -> list[str]:
    if not entry.test:
        for_all = isinstance(entry, TesterEntry) and not (
            entry.lt1 or entry.lt2 or entry.vt1 or entry.vt2 or entry.last_stage_duration
        )
        if "" in own and not for_all:
            return [""]  # The others were typed on the page.
        if len(own) > 1 and not for_all:
            message = f"'{entry.subject}' has several tests. Add `test`. {suggest('', own)}"
            raise InputError(Problem(entry.place(), message))
        return list(own)
    wanted = label_key(stated_label(entry.test, settings.date_order, known=own))
    if found := [label for label in own if label_key(label) == wanted]:
        return found
    remedy = suggest(entry.test, own) if settings.test else "Remove `test`: the analysis has none."
    message = f"'{entry.subject}' has no test '{entry.test}'. {remedy}"
    raise NoSuchTestError(Problem(entry.place("test"), message))


def _decided(test: StepTest, entry: SpecEntry, load: Parser, settings: Layout) -> StepTest:
    if isinstance(entry, Acceptance):
        own = settings.assumed_doubts(*test.key) if entry.covers is None else entry.covers
        # Entries for one test add up, so one that has no list yet covers everything.
        is_bare = own is None or (test.accepted is not None and test.covers is None)
        covers = None if is_bare else (*(test.covers or ()), *(own or ()))
        return replace(test, accepted=entry.reason or test.accepted or "", covers=covers)
    if isinstance(entry, Exclusion):
        return _excluded(test, entry, load, settings.unit)
    changes: dict[str, Any] = entry.model_dump(
        include={"name", "comment", "private_note"}, exclude_none=True
    )
    for field in ("lt1_by_hand", "lt2_by_hand", "vt1", "vt2"):
        if text := getattr(entry, key := field.removesuffix("_by_hand")):
            changes[field] = stated_number(entry, key, text, load)
    if text := entry.heart_rate_limit:
        key = "heart_rate_limit"
        changes[key] = stated_number(entry, key, text, as_heart_rate_limit)
    if entry.last_stage_duration:
        seconds = stated_number(
            entry, "last_stage_duration", entry.last_stage_duration, as_duration
        )
        if seconds > (test.stage_seconds or 0):
            message = "This is longer than the test's `stage_duration`. Write it as m:ss."
            raise InputError(Problem(entry.place("last_stage_duration"), message))
        changes["last_stage_seconds"] = None if seconds == test.stage_seconds else seconds
    return replace(test, **changes)


def _excluded(test: StepTest, entry: Exclusion, load: Parser, unit: str) -> StepTest:
    if not entry.intensity and entry.lactate is None:
        return replace(test, excluded=entry.reason)
    candidates = [s for s in test.samples if entry.lactate in (None, s.lactate)]
    if not candidates:
        message = f"This test has no sample of {entry.lactate} mmol/L. Correct or remove `lactate`."
        raise InputError(Problem(entry.place("lactate"), message))
    chosen = [] if entry.intensity else candidates
    for text in entry.intensity:
        role = "rest" if text == "0" else sample_class(text)
        if role in ("rest", "recovery"):
            found = [sample for sample in candidates if sample.role == role]
        else:
            found = _at_load(candidates, stated_number(entry, "intensity", text, load))
        if not found:
            loads = ", ".join(dict.fromkeys(load_or_role(sample, unit) for sample in candidates))
            message = f"This test has no sample at {text}. Choose from: {loads}."
            raise InputError(Problem(entry.place("intensity"), message))
        chosen += found
    samples = (replace(s, excluded=entry.reason) if s in chosen else s for s in test.samples)
    return replace(test, samples=tuple(samples))


def _at_load(samples: list[Sample], load: float) -> list[Sample]:
    """A load may be typed as reports print it, which for a pace is to the second."""
    loads = [sample.intensity for sample in samples if sample.intensity]
    nearest = min(loads, key=lambda other: abs(other - load), default=0)
    return [
        s for s in samples if s.intensity == nearest and math.isclose(nearest, load, rel_tol=0.002)
    ]
