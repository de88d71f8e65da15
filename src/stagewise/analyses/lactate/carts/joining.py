"""Gives each test what its cart files hold, unless they are in doubt."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from stagewise.analyses.lactate.carts.averages import peak_vo2, reaches_the_end
from stagewise.analyses.lactate.carts.files import read_recording
from stagewise.analyses.lactate.carts.naming import file_namer, start_reader
from stagewise.analyses.lactate.carts.owners import Owners
from stagewise.analyses.lactate.carts.recording import CartError
from stagewise.analyses.lactate.carts.stages import NoStagesError, WrongFileError, find_stages
from stagewise.analyses.lactate.carts.values import CartFile, stage_values
from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.logged_decisions import decided
from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey
from stagewise.cache import Memory
from stagewise.content import content_hash
from stagewise.data.files.named import NamedFiles
from stagewise.data.table import Table

Carts = Mapping[TestKey, Sequence[CartFile]]

# Fitness moves within six weeks, so an older or later maximal test says little about this one.
_DAYS_APART = {"cart": 0, "max_cart": 42}
_REMEDY = "Give the test its own file or, if this is it, correct the sheet or the cart's entry."


def read_carts(
    files: NamedFiles,
    memory: Memory | None,
    table: Table,
    tests: Sequence[StepTest],
    settings: Layout,
    taken: Callable[[], Mapping[str, TestKey]] = dict,
) -> Carts:
    """Raises InputError only for a mistake in the spec. `taken` gives other sports' claims."""
    if not (settings.reads_cart or settings.max_cart or any(t.cart_file for t in tests)):
        return {}
    namers = {key: file_namer(table, settings, key) for key in _DAYS_APART}
    # A held test has lost its values, but still lays claim to its file.
    tests = [decided(t, t.decisions, settings.unit) if t.is_held else t for t in tests]
    reader = _Reader(files, memory, settings, Owners(table, tests), start_reader(table, settings))
    found = [
        (test, cart)
        for test in tests
        if test.excluded is None and any(sample.lactate for sample in test.samples)
        for key, namer in namers.items()
        if (cart := reader.read(test, key, namer))
    ]
    _refuse_shared(found, taken())
    _excuse_missing(found, settings)
    carts: dict[TestKey, list[CartFile]] = {}
    for test, cart in found:
        carts.setdefault(test.key, []).append(cart)
    return carts


@dataclass
class _Reader:
    files: NamedFiles
    memory: Memory | None
    settings: Layout
    owners: Owners
    start_of: Callable[[StepTest], float | None]

    def read(
        self, test: StepTest, key: str, namer: Callable[[StepTest], str | None]
    ) -> CartFile | None:
        cart, attached = CartFile(key), test.cart_file if key == "cart" else None
        try:
            cart.name = (namer(test) if attached is None else attached) or ""
            if not cart.name:
                return None
            self._fill(cart, test)
        except CartError as error:
            is_wrong = isinstance(error, WrongFileError)
            cause = f"{error} {_REMEDY}" if is_wrong else str(error)
            cart.refuse(error.code, cause)
        return cart

    def _fill(self, cart: CartFile, test: StepTest) -> None:
        if not (path := self.files.ask_for(cart.name)):
            cart.refuse(
                "cart_missing",
                "Put it there, correct its name or, if the test had no cart, `accept` the test.",
            )
            return
        cart.name = self.files.shown(path)
        try:
            recording = read_recording(path, self.memory)
        except CartError:
            self.files.refused.add(cart.name)
            raise
        if cause := self.owners.contradiction(recording.identity, test, _DAYS_APART[cart.key]):
            raise WrongFileError(cause)
        # Rounded, so that a copy which was saved in another way is still the same.
        cart.breaths = content_hash(recording.time.round(), recording.series["vo2"].round())[:16]
        if not (peak := peak_vo2(recording)):
            raise CartError("It holds less than 30 s of breaths. Export it again.")
        if cart.key == "cart":
            try:
                if test.cart_start is not None and test.cart_breaths != cart.breaths:
                    raise NoStagesError(
                        "The start on the page was set in another recording. Set or undo it there."
                    )
                stages = find_stages(recording, test, self.settings, self.start_of(test))
            except NoStagesError as error:
                cart.refuse(error.code, str(error))
            else:
                cart.stages = stages
                cart.stage_seconds = median([s.end - s.start for s in stages] or [0])
                cart.values, cart.notes = stage_values(recording, stages, test, self.settings)
        lacks_the_end = 0 < len(cart.stages) < len({s.intensity for s in test.samples} - {None})
        if lacks_the_end and recording.may_be_cut and not reaches_the_end(recording):
            raise CartError(
                "It ends within the last stage, so it may be cut short. Copy it again or, if that "
                "stage was given up, give `last_stage_duration`."
            )
        cart.peak = peak


def recordings_used(carts: Carts, sport: str) -> dict[str, TestKey]:
    """The test that claims each recording, with its sport after its label."""
    return {
        cart.breaths: (subject, f"{label} ({sport})".strip())
        for (subject, label), own in carts.items()
        for cart in own
        if cart.peak or cart.code == "cart_shared"
    }


def _refuse_shared(
    found: Sequence[tuple[StepTest, CartFile]], taken: Mapping[str, TestKey]
) -> None:
    """Also a copy under another name. A test whose claim the header refutes is no rival."""
    users: dict[str, set[TestKey]] = defaultdict(set, {key: {test} for key, test in taken.items()})
    used = [(test, cart) for test, cart in found if cart.peak]
    for test, cart in used:
        users[cart.breaths].add(test.key)
    for test, cart in used:
        if len(users[cart.breaths]) > 1:
            other = " ".join(next(key for key in sorted(users[cart.breaths]) if key != test.key))
            cause = f"The same recording is given to {other.strip()}. Give each test its own file."
            cart.refuse("cart_shared", cause)


def _excuse_missing(found: Sequence[tuple[StepTest, CartFile]], settings: Layout) -> None:
    """A pattern also names files for the tests that had no cart, as most or the earlier may not."""
    for key in _DAYS_APART:
        own = [(test, cart) for test, cart in found if cart.key == key]
        with_file = [test for test, cart in own if cart.code != "cart_missing"]
        first = min((test.date for test in with_file if test.date), default=None)
        is_rare = 0 < 2 * len(with_file) < len(own)
        for test, cart in own if "{" in (getattr(settings, key) or "") else ():
            is_typed = any("vo2" in sample.measures for sample in test.samples)
            is_typed = is_typed if key == "cart" else bool(test.vo2max or test.vo2max_per_kg)
            is_earlier = bool(first and test.date and test.date < first)
            is_named = key == "cart" and test.cart_file
            if cart.code == "cart_missing" and (is_typed or is_earlier or is_rare) and not is_named:
                cart.level = "note"
