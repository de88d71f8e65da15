import csv
import datetime
import json
import re

import numpy as np
import pytest
import simulated_carts as sim
import xlsxwriter
from support import reference

from stagewise.analyses.lactate.carts.averages import by_second, mean_between, peak_vo2
from stagewise.analyses.lactate.carts.files import read_recording
from stagewise.analyses.lactate.carts.identity import name_marks
from stagewise.analyses.lactate.carts.recording import CartError
from stagewise.data.people import same_name

TEXTS = {"mgc-ramp.txt": "\t", "vyntus-fragment.txt": "\t", "parvo-steps-and-ramp.CSV": ","}
TEXTS["zan-steps"] = ","


def as_workbook(path, rows):
    """As a spreadsheet takes the cells in: 26:24 becomes 26 hours and 24 minutes."""
    with xlsxwriter.Workbook(path) as book:
        sheet, times = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if clock := re.fullmatch(r" ?(\d+):(\d\d)(?::(\d\d))?", str(cell)):
                    hours, minutes, seconds = (int(part or 0) for part in clock.groups())
                    time = datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)
                    sheet.write_datetime(r, c, time, times)
                else:
                    sheet.write(r, c, cell)
    return path


def padded(rows):
    """As it writes them out again."""
    width = max(map(len, rows))

    def cell(value):
        clock = re.fullmatch(r" ?(\d+):\d\d", str(value))
        return f"{value}:00" if clock and int(clock[1]) >= 24 else value

    return [[*map(cell, row), *[""] * (width - len(row))] for row in rows]


SAVED = {
    "tabs": sim.write,
    "german": lambda path, rows: sim.write(path, rows, ";", ",", "cp1252"),
    "unicode": lambda path, rows: sim.write(path, rows, "\t", ",", "utf-16"),
    "padded": lambda path, rows: sim.write(path, padded(rows), ",", ".", "utf-8-sig"),
    "workbook": as_workbook,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("maker", sim.MAKERS)
def test_each_maker_is_known_by_content_however_it_is_saved(tmp_path, maker, saved):
    made = sim.breaths(every=8)
    read = read_recording(SAVED[saved](tmp_path / "export", sim.MAKERS[maker](made)))
    assert read.maker == maker
    assert read.time == pytest.approx(made.time)
    for name, values in [("vo2", made.vo2), ("vco2", made.vco2), ("heart_rate", made.hr)]:
        assert read.series[name] == pytest.approx(values)
    assert read.series["ventilation"] == pytest.approx(made.ve, abs=0.03)
    assert maker == "Parvo" or read.series["power"] == pytest.approx(made.load)


@pytest.mark.parametrize("saved", ["german", "padded", "workbook"])
@pytest.mark.parametrize("name", TEXTS)
def test_real_text_exports_saved_in_another_way(tmp_path, name, saved):
    path = reference(f"carts/{name}")
    lines = path.read_text("latin-1").rstrip("\x1a").splitlines()
    rows = list(csv.reader(lines, delimiter=TEXTS[name], skipinitialspace=True))
    rows = [[float(c) if re.fullmatch(r"-?\d+(\.\d+)?", c) else c for c in r[:24]] for r in rows]
    original, copy = read_recording(path), read_recording(SAVED[saved](tmp_path / "a", rows))
    assert copy.time == pytest.approx(original.time)
    assert copy.series.keys() == original.series.keys()
    assert (copy.identity.name, copy.identity.days) == (
        original.identity.name,
        original.identity.days,
    )
    for key, values in original.series.items():
        np.testing.assert_allclose(copy.series[key], values, rtol=1e-6)


def test_real_peaks():
    expected = json.loads(reference("carts/expected.json").read_text())["files"]
    for name, values in expected.items():
        peak = peak_vo2(read_recording(reference(f"carts/{name}")))
        assert peak == pytest.approx(values["peak_vo2"], abs=1)


@pytest.mark.parametrize(
    ("name", "maker", "time", "vo2", "load"),
    [
        ("cortex-fragment.xml", "Cortex", 9, 117.05, {"power"}),
        ("cosmed-german-fragment.xlsx", "COSMED", 30, 506.16, {"speed"}),
        ("vyntus-fragment.txt", "Vyntus", 56, 321, set()),
    ],
)
def test_real_fragments(name, maker, time, vo2, load):
    read = read_recording(reference(f"carts/{name}"))
    assert (read.maker, read.time[0]) == (maker, time)
    assert read.series["vo2"][0] == pytest.approx(vo2, abs=0.01)
    assert read.series.keys() & {"power", "speed"} == load


def test_spreadsheet_xml_with_skipped_cells(tmp_path):
    def cells(row):
        given = ((at, cell) for at, cell in enumerate(["", *row], 1) if cell != "")
        return "".join(f'<Cell ss:Index="{at}"><Data>{cell}</Data></Cell>' for at, cell in given)

    made, space = sim.breaths(every=20), '"urn:schemas-microsoft-com:office:spreadsheet"'
    rows = "".join(f"<Row>{cells(row)}</Row>" for row in sim.cortex(made))
    text = f'<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}><Worksheet>{rows}'
    (path := tmp_path / "a.xml").write_text(text + "</Worksheet></Workbook>")
    assert read_recording(path).series["vo2"] == pytest.approx(made.vo2)
    path.write_text(text)
    with pytest.raises(CartError, match="cut short"):
        read_recording(path)


def test_thousands_marks_and_tenths_of_speed(tmp_path):
    rows = [
        ["t", "VO2", "Speed"],
        ["s", "mL/min", "Kmh*10"],
        ["0:05", "987", 95],
        ["0:10", "2.345", 95],
    ]
    read = read_recording(sim.write(tmp_path / "a", rows))
    assert (list(read.series["vo2"]), read.series["speed"][0]) == ([987, 2345], 9.5)


def test_seconds_count_and_not_breaths_and_a_gap_is_not_bridged(tmp_path):
    times = [*range(0, 31, 10), *range(31, 61), 200, 201]
    rows = [["t", "VO2"], ["s", "mL/min"], *([t, 1000 if t <= 30 else 3000] for t in times)]
    vo2 = by_second(read_recording(sim.write(tmp_path / "a", rows)), "vo2")
    assert mean_between(vo2, 0, 60) == 2000
    assert mean_between(vo2, 100, 160) is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Jörg Müller", "MUELLER, Joerg", True),
        ("Åse Marie Sjø", "Aase Sjoe", True),
        ("T. Orrel", "Tam Orrel", True),
        ("Orrel", "Tam Orrel", True),
        ("Anna Berg", "Anne Berg", False),
        ("B. Berg", "Anna Berg", False),
        ("Daniel Ost", "Daniela Ost", False),
    ],
)
def test_names(one, other, same):
    assert same_name(name_marks(one), name_marks(other)) is same
