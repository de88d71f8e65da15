"""The mean VO2max of people of an athlete's age and sex."""

from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.cells import or_none
from stagewise.data.dates import as_date
from stagewise.data.looks import number_in
from stagewise.data.meanings import AGE, words_of

# In mL/kg/min on a treadmill, for each decade from 20: the HUNT3 study (Loe et al. 2013).
_MEANS = {"male": (54, 49, 47, 42, 39, 34), "female": (43, 40, 38, 34, 31, 27)}
OLDEST_DECADE = 70


@dataclass(frozen=True, slots=True)
class Peers:
    sex: str
    decade: int
    vo2max_per_kg: float


def peers_of(results: Sequence[TestResult]) -> list[Peers | None]:
    """For each of one athlete's tests. Sex and birth date may be given with any of them."""
    sex = next(filter(None, (result.test.sex for result in results)), None)
    born = next(filter(None, (result.test.birth_date for result in results)), None)

    def peers(result: TestResult) -> Peers | None:
        if not (sex and result.gas) or not 20 <= (age := _age(result.test, born) or 0) < 100:
            return None
        decade = min(int(age // 10 * 10), OLDEST_DECADE)
        return Peers(sex, decade, _MEANS[sex][decade // 10 - 2])

    return list(map(peers, results))


def _age(test: StepTest, born: str | None) -> float | None:
    if born and (day := test.date) and (birth := or_none(as_date, born, None)):
        return day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))
    name = next((name for name in test.columns if words_of(name) in AGE.split("|")), None)
    return number_in(test.columns[name][0]) if name else None
