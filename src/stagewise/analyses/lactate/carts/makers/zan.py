"""ZAN: sections in brackets. Each `P=id,scale,name` describes a column of the rows `B1=…`."""

from collections.abc import Sequence

import numpy as np

from stagewise.analyses.lactate.carts.grid import header_identity, numbers
from stagewise.analyses.lactate.carts.recording import CartError, Recording
from stagewise.data.cells import Value, as_text
from stagewise.data.files.sheet import Sheet
from stagewise.data.table import Floats

# The columns, and the factor to our unit once the file's own scale is taken out.
_SERIES = {
    "vo2": ("VO2", 1000),
    "vco2": ("VCO2", 1000),
    "heart_rate": ("HR", 1),
    "power": ("Last", 1),
    "speed": ("Geschw.", 1),
}


def read(sheet: Sheet) -> Recording | None:
    if not any(row and row[0] in ("[person]", "[parameter]") for row in sheet.rows[:30]):
        return None
    sections = _sections(sheet)
    if "[data]" not in list(sections)[:-1]:
        raise CartError("It stops before its end, as if it was cut short. Copy it again.")
    described = [row for row in sections.get("[parameter]", ()) if str(row[0]).startswith("P=")]
    names = [next(filter(None, map(as_text, reversed(row)))) for row in described]
    scales = numbers(described, 1)

    def column(name: str) -> Floats:
        if name not in names or not scales[at := names.index(name)] > 0:
            return np.full(len(sections["[data]"]), np.nan)
        return np.asarray(numbers(sections["[data]"], at + 1) / scales[at])

    series = {key: column(name) * factor for key, (name, factor) in _SERIES.items()}
    breath = column("tin") + column("tex")
    series["ventilation"] = 60 * column("Vex") / np.where(breath > 0, breath, np.nan)
    person = [" ".join(map(as_text, row)).split("=", 1) for row in sections.get("[person]", ())]
    return Recording("ZAN", header_identity(person), column("Zeit"), series)


def _sections(sheet: Sheet) -> dict[str, list[Sequence[Value]]]:
    sections: dict[str, list[Sequence[Value]]] = {}
    rows: list[Sequence[Value]] = []
    for row in sheet.rows:
        if row and str(row[0]).startswith("["):
            rows = sections.setdefault(as_text(row[0]).lower(), [])
        elif row and row[0] and str(row[0]).strip():
            rows.append(row)
    return sections
