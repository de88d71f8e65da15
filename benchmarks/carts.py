"""What a cart's file of 3,000 breaths adds to an analysis, when new and when unchanged.

Usage: python benchmarks/carts.py
"""

import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import simulated_carts as sim

from stagewise.build import analyse

SPEC = """
data: {t: {file: tests.csv}}
analyses:
  l: {kind: lactate, data: t, subject: id, intensity: w, lactate: la, stage_duration: 4, %s}
"""
# The widths of real exports, and whether they are workbooks.
LAYOUTS = [
    *(("MGC", 17, False), ("Vyntus", 13, False), ("Parvo", 15, False), ("ZAN", 99, False)),
    *(("Cortex", 18, False), ("Cortex", 29, True), ("COSMED", 60, True), ("COSMED", 128, True)),
]


def write(path: Path, maker: str, width: int, is_workbook: bool) -> None:
    rows = sim.MAKERS[maker](sim.breaths(every=0.52, noise=0.04))
    full = max(map(len, rows))
    # Half of a real workbook's further cells hold a number with all its digits.
    further = [at / 7 if is_workbook and at % 2 else at for at in range(width - full)]
    rows = [[*row, *further] if len(row) == full else row for row in rows]
    if maker == "Cortex" and not is_workbook:
        path.write_text(as_xml(rows))
        return
    if not is_workbook:
        sim.write(path, rows)
        return
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)


def as_xml(rows: list[list]) -> str:
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    cell = '<Cell ss:StyleID="Values"><Data ss:Type="Number">{}</Data></Cell>'
    body = "".join(f"<Row>{''.join(map(cell.format, row))}</Row>" for row in rows)
    book = f"<Workbook xmlns={space} xmlns:ss={space}><Worksheet>{body}</Worksheet></Workbook>"
    return f'<?xml version="1.0"?>{book}'


def seconds(spec: Path, earlier=None) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        analyse(spec, earlier)
        times.append(time.process_time() - start)
    return min(times)


def main(folder: Path) -> None:
    rows = [["A", *stage] for stage in zip(sim.LOADS, sim.LACTATE, strict=True)]
    sim.write(folder / "tests.csv", [["id", "w", "la"], *rows])
    plain, spec = folder / "plain.yaml", folder / "cart.yaml"
    plain.write_text(SPEC % "")
    spec.write_text(SPEC % "cart: ./export, cart_start: 1")
    without = seconds(plain), seconds(plain, analyse(plain))
    print("Export, columns: CPU seconds added when new, and when unchanged")
    for maker, width, is_workbook in LAYOUTS:
        write(folder / "export", maker, width, is_workbook)
        first = analyse(spec)
        assert first.study.results["l"].records[0].result.test.vo2peak
        added = seconds(spec) - without[0], seconds(spec, first) - without[1]
        print(f"{maker}, {width}: {added[0]:.3f}, {added[1]:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
