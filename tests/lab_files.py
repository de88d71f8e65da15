"""One invented test, and ways to save it and read it back."""

import openpyxl

from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.data.files.reading import read_table
from stagewise.data.prepare.steps import prepare
from stagewise.kinds import load_spec
from stagewise.study import analyse_study

LOADS = [100, 150, 200, 250, 300]
LACTATES = [1.0, 1.1, 1.6, 3.1, 6.2]
STAGES = list(zip(LOADS, LACTATES, strict=True))
LONG = "subject: id, intensity: load, lactate: lactate"


def long_rows(*before):
    return [[*before, load, lactate] for load, lactate in STAGES]


def lines(rows, separator=","):
    cells = (("" if cell is None else str(cell) for cell in row) for row in rows)
    return "".join(separator.join(row) + "\n" for row in cells)


def save(path, content, merged=()):
    """Bytes and text as they are. Rows as CSV, or as a workbook, which may have {sheet: rows}."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".xlsx" and isinstance(content, list | dict):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in (content if isinstance(content, dict) else {"Sheet": content}).items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        workbook.save(path)
    else:
        text = lines(content) if isinstance(content, list) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def spec_from(folder, text):
    return load_spec(save(folder / "stagewise.yaml", text))


def data_set(spec, name):
    settings = spec.data[name]
    table = read_table(settings, spec.folder) if settings.file else data_set(spec, settings.source)
    return prepare(table, settings, lambda other: data_set(spec, other))


def step_tests(spec):
    settings = next(iter(spec.analyses.values()))
    return read_step_tests(data_set(spec, settings.data), settings)


def thresholds(folder, text):
    """The first analysis's thresholds, as {(subject, test, method): intensity}."""
    spec = spec_from(folder, text)
    study = analyse_study(spec, lambda data: read_table(data, folder))
    table = next(iter(study.results.values())).tables["thresholds"]
    return table.set_index(["subject", "test", "method"])["intensity"].to_dict()


def spec_text(file, keys, data=""):
    return (
        f'data:\n  d: {{file: "{file}", {data}}}\n'
        f"analyses:\n  a: {{kind: lactate, data: d, {keys}}}\n"
    )


def read(path, keys=LONG, data=""):
    return step_tests(spec_from(path.parent, spec_text(path.name, keys, data)))


def drafted(path):
    return step_tests(spec_from(path.parent, draft_spec(path, path.parent).text))


def stages(test):
    return [(s.intensity, s.lactate) for s in test.samples if s.role == "stage"]
