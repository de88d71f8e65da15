"""Finds the carts' exports beside a lab's data, and drafts the keys that give each to its test."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from stagewise.analyses.lactate.carts.files import is_bare_export
from stagewise.analyses.lactate.carts.finding import possible_exports, recording_in
from stagewise.analyses.lactate.carts.recording import LOADS
from stagewise.analyses.lactate.draft.account import tried
from stagewise.analyses.lactate.draft.questions import SpecKey, SpecKeys
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.cells import as_text
from stagewise.data.files.named import NamedFiles
from stagewise.data.files.reading import read_sheets
from stagewise.data.files.sources import shown_name
from stagewise.data.table import Table
from stagewise.problems import InputError, Place, Problem, Problems

# Reading a whole folder twice is slow, and its files are much alike.
_FILES_TRIED = 30
# A column that names exports does so from its first cells on.
_CELLS_TRIED = 3
_MAXIMAL = re.compile(r"(?<![a-z])(vo2 ?)?(max|maks)(imal)?(test)?(?![a-z])|ramp", re.IGNORECASE)


def without_exports(files: list[Path], folder: Path) -> list[Path]:
    """The lab's own tables among these files. Raises InputError where there is none."""

    def is_export(path: Path) -> bool:
        with Problems().gathering():
            return is_bare_export(path, partial(read_sheets, path, path.name))
        return False

    if not any(map(is_export, some_of(files))):
        return files
    if own := [path for path in files if not is_export(path)]:
        return own
    message = (
        "This is a metabolic cart's export, and has no lactate readings. Run `init` on the sheet "
        "that has them. It finds the cart's files in the same folder and below."
    )
    raise InputError(Problem(Place(shown_name(files[0], folder)), message))


def some_of(files: list[Path]) -> list[Path]:
    """Evenly spread, so that old and new layouts are both seen."""
    return files[:: 1 + len(files) // _FILES_TRIED]


class Exports:
    """The files near the data that are none of its tables."""

    def __init__(self, table: Table, folder: Path) -> None:
        read = sorted({(folder / place.file).resolve() for place in table.sheets()})
        self._folder = folder
        self._paths = possible_exports(read[0].parent, set(read)) if read else []

    @cached_property
    def _tried(self) -> dict[str, bool]:
        """Some that are exports, and whether each has loads."""
        found = ((path, recording_in(path)) for path in some_of(self._paths))
        return {self._name(p): not r.series.keys().isdisjoint(LOADS) for p, r in found if r}

    def _name(self, path: Path) -> str:
        return shown_name(path, self._folder.resolve())

    def keys(self, table: Table, analysis: SpecKeys) -> SpecKeys:
        """`cart` and `max_cart`: a column that names the files, or the pattern of their names."""
        keys: SpecKeys = {}
        files = NamedFiles(self._folder)
        for column in table.columns.values() if self._tried else ():
            texts = [value for value in column.distinct if isinstance(value, str)]
            paths = [path for text in texts if (path := files.find(as_text(text)))]
            if column.name != analysis["subject"].value and any(
                map(recording_in, paths[:_CELLS_TRIED])
            ):
                keys.setdefault(_key_for(column.name), SpecKey(column.name))
            elif re.search(r"(cart|gas|spiro)[ _]?start", column.name, re.IGNORECASE):
                keys["cart_start"] = SpecKey(column.name)
        tests = tried(table, analysis)[0] if self._tried else []
        found = [each for name in self._tried for each in _patterns(name, tests)]
        for stem, _ in Counter(stem for stem, _ in found).most_common():
            endings = {ending.lower() for each, ending in found if each == stem}
            usual = next(ending for each, ending in found if each == stem)
            check = "each test has a cart's file of such a name"
            keys.setdefault(
                _key_for(stem),
                SpecKey(stem + (".*" if endings - {usual.lower()} else usual), check),
            )
        return keys if "cart" in keys else {k: key for k, key in keys.items() if k != "cart_start"}

    def account(self, keys: SpecKeys) -> Iterator[str]:
        if self._tried and not keys.keys() & {"cart", "max_cart"}:
            yield (
                f"  To settle: {next(iter(self._tried))} is a metabolic cart's export, but its "
                "name shows no test. Attach it on the page, or name it in a column and add `cart`."
            )
        timed = {"cart_start", "stage_duration"} <= keys.keys()
        for name, has_loads in self._tried.items() if "cart" in keys and not timed else ():
            if not has_loads and _key_for(name) == "cart":
                yield (
                    f"  To settle: {name} has no loads. Give `stage_duration`, and `cart_start` "
                    "or the start on the page."
                )
                break


def _key_for(name: str) -> str:
    return "max_cart" if _MAXIMAL.search(name) else "cart"


def _patterns(name: str, tests: Sequence[StepTest]) -> list[tuple[str, str]]:
    """The name's pattern and ending, where it shows one test and no other."""
    ending = PurePosixPath(name).suffix
    counts = Counter(test.subject for test in tests)
    found = set()
    for test in tests:
        if test.subject.casefold() in name.casefold():
            stem = name.removesuffix(ending)
            date = test.date.isoformat() if test.date else ""
            for field, text in [("test", test.test), ("date", date), ("subject", test.subject)]:
                word = rf"(?<![^\W_])(?<!\{{){re.escape(text)}(?![^\W_])"
                stem = re.sub(word, f"{{{field}}}", stem, flags=re.IGNORECASE) if text else stem
            is_one = counts[test.subject] == 1 or "{test}" in stem or "{date}" in stem
            found |= {stem} if "{subject}" in stem and is_one else set()
    return [(max(sorted(found), key=lambda stem: stem.count("{")), ending)] if found else []
