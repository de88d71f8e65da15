"""A test on the cart screen, with its file as far as that may be shown."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from stagewise.analyses.lactate.carts.finding import possible_exports, recording_in
from stagewise.analyses.lactate.carts.joining import read_carts
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.analyses.lactate.carts.values import CartFile
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.cache import Memory
from stagewise.data.files.named import NamedFiles
from stagewise.data.table import Floats
from stagewise.page.chosen import ChosenTest

_FILES_OFFERED = 200


@dataclass(frozen=True)
class ChosenCart:
    chosen: ChosenTest
    memory: Memory

    @property
    def folder(self) -> Path:
        return self.chosen.study.spec.folder

    @cached_property
    def cart(self) -> CartFile | None:
        own = self.chosen.lactate.carts.get(self.chosen.test.key, ())
        return next((cart for cart in own if cart.key == "cart"), None)

    @cached_property
    def recording(self) -> Recording | None:
        """None also where it may be another person's."""
        if (
            not self.cart
            or not self.cart.breaths
            or self.cart.code in ("cart_wrong", "cart_shared")
        ):
            return None
        return recording_in(self.folder / self.cart.name, self.memory)

    @cached_property
    def uptakes(self) -> tuple[Floats, Floats] | None:
        """The stages' VO2 and loads, by which a place on a plot becomes a load."""
        rising: dict[float, float] = {}
        for load, values in self.cart.values.items() if self.cart else ():
            if values.get("vo2", 0) > max(rising, default=0):
                rising[values["vo2"]] = load
        return (np.array([*rising]), np.array([*rising.values()])) if len(rising) > 1 else None

    def tried(self, changed: StepTest) -> CartFile | None:
        """What would become of the test's file after a decision."""
        chosen = self.chosen
        recorded = (test for tests in chosen.lactate.recorded.values() for test in tests)
        tests = [changed if test.key == changed.key else test for test in recorded]
        table, settings = chosen.study.inputs[chosen.analysis], chosen.lactate.settings
        carts = read_carts(NamedFiles(self.folder), self.memory, table, tests, settings)
        return next((cart for cart in carts.get(changed.key, ()) if cart.key == "cart"), None)

    def free_files(self) -> list[str]:
        """Those beside the spec that no test uses, the newest first."""
        study, files = self.chosen.study, NamedFiles(self.folder)
        taken = {place.file for table in study.inputs.values() for place in table.sheets()}
        taken |= {c.name for own in self.chosen.lactate.carts.values() for c in own if c.peak}
        paths = [path for path in possible_exports(self.folder) if files.shown(path) not in taken]
        paths.sort(key=lambda path: -path.stat().st_mtime if path.exists() else 0)
        return [files.shown(path) for path in paths[:_FILES_OFFERED]]
