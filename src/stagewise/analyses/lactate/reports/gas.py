"""The athlete report's page on oxygen and fuel."""

from collections.abc import Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.gas.costs import shared_load, steady_loads
from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.figures.gas import gas_plots
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording import gas as words
from stagewise.rendering.page import Page
from stagewise.text.loads import Loads

# The page has room for this many rows of tables. Each further one takes these mm from the figures.
_ROOM, _ROW = 15, 4


def gas_page(
    page: Page, records: Sequence[Record], settings: LactateSettings, loads: Loads
) -> dict[str, object] | None:
    """What gas.html shows of the last of these records, or None where it has no gas exchange."""
    result = records[-1].result
    if not (gas := result.gas):
        return None
    tests = [record.result for record in records if record.result.gas]
    own = [load for load in steady_loads(result) if records[-1].zoning.allows(load)]
    # Most training is done near LT1, where the RER also says most about the fuel.
    easy = result.lt1.intensity or 0.75 * (result.lt2.intensity or 0)
    at = shared_load(tests, sorted(own, key=lambda load: abs(load - easy))) if own else None
    tables = {
        "zones": words.zones_table(records[-1], settings, loads),
        "stages": words.stages_table(result, gas, loads),
        "history": words.history_table(tests, at, loads, bool(records[-1].alarms)),
    }
    spare = min(_ROOM - sum(len(table.rows) for table in tables.values() if table), 0)
    plots = [replace(p, height=p.height + _ROW * spare) for p in gas_plots(result, gas, loads)]
    return {
        "answers": words.answers(records[-1], gas, at, loads),
        "figures": [page.picture(plot) for plot in plots],
        "small_print": words.small_print(records[-1], gas, settings, loads),
        **tables,
    }
