"""CPU time and peak memory of reading simulated files, and of refusing those past a limit.

Run `python benchmarks/reading.py [PART OF A CASE'S NAME]` on Linux or macOS.
"""

import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

LACTATE = "{kind: lactate, data: d, subject: id, intensity: load, lactate: lactate, heart_rate: hr}"
MODEL = "{kind: polynomial, data: d, outcome: x, predictors: x}"
HEAD = ["id", "load", "lactate", "hr"]


def spec(data, analysis=LACTATE):
    return f"data:\n  d: {{{data}}}\nanalyses:\n  a: {analysis}\n"


def stages(subject):
    for step in range(8):
        lactate = round(random.gauss(1, 0.1) + 0.05 * 2**step, 2)
        yield [f"S{subject}", 100 + 30 * step, lactate, 110 + 10 * step]


def write(path, rows):
    if path.suffix == ".xlsx":
        import openpyxl

        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
        workbook.save(path)
    else:
        with path.open("w") as file:
            file.writelines("\t".join(map(str, row)) + "\n" for row in rows)


def long_table(rows, name, folder):
    write(folder / name, [HEAD, *(row for subject in range(rows // 8) for row in stages(subject))])
    return spec(f"file: {name}")


def lab_table(name, folder):
    """3,125 athletes with four dated tests each, names, masses, rest and decimal commas."""
    rows = [[*HEAD, "date", "name", "mass"]]
    for subject in range(3125):
        person = " ".join("".join(random.choices("aeiobdklmnrst", k=7)).title() for _ in "12")
        for year in range(2022, 2026):
            day = f"{random.randint(1, 28)}.{random.randint(1, 12)}.{year}"
            test = [[*row, day, person, 70.5] for row in stages(subject)]
            test[0][1] = "rest"
            rows += test
    commas = [[str(c).replace(".", ",") if type(c) is float else c for c in row] for row in rows]
    write(folder / name, rows if name.endswith("xlsx") else commas)
    return spec(f"file: {name}", LACTATE.replace("}", ", test: date, name: name, mass: mass}"))


def six_rows(stray, folder):
    import openpyxl

    workbook = openpyxl.Workbook()
    for row in [HEAD, *stages(0)][:6]:
        workbook.active.append(row)
    if stray:
        workbook.active["A1048576"] = " "
    workbook.save(folder / "t.xlsx")
    return spec("file: t.xlsx")


def forms(folder):
    for subject in range(1000):
        fields = [["Step test"], ["Name", f"S{subject}"], ["Mass", 70], []]
        table = [row[1:] for row in [HEAD, *stages(subject)]]
        write(folder / f"{subject}.xlsx", [*fields, *table, [], ["Notes", "None"]])
    return spec('file: "*.xlsx", fields: {id: Name, mass: Mass}')


def genes(folder):
    values = [f"{random.lognormvariate(6, 2):.2f}" for _ in range(10_000)]
    rows = ([f"G{gene}", *random.choices(values, k=100)] for gene in range(50_000))
    write(folder / "t.txt", [["gene", *(f"P{n}" for n in range(100))], *rows])
    steps = "where: {gene: G31415}, transpose: true, derive: {x: {log2: G31415, plus: 1}}"
    return spec(f"file: t.txt, {steps}", MODEL)


def text(line, count, folder):
    (folder / "t.csv").write_text(",".join(HEAD) + "\n" + line * count)
    return spec("file: t.csv")


def many_stages(folder):
    write(folder / "t.csv", [HEAD, *(["A", 100 + step, 1, 120] for step in range(20_000))])
    return spec("file: t.csv")


def unpacks_far(folder):
    long_table(8, "t.xlsx", folder)
    with zipfile.ZipFile(folder / "t.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(151_000_000))
    return spec("file: t.xlsx")


def stray_cell(folder):
    write(folder / "t.xlsx", [HEAD, *[[]] * 90_000, [*[None] * 999, 1]])
    return spec("file: t.xlsx")


def aliases(_):
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))
    return "a0: &a0 [x]\n" + "".join(levels)


CASES = {
    "10,000 rows, CSV": partial(long_table, 10_000, "t.csv"),
    "100,000 rows, CSV": partial(long_table, 100_000, "t.csv"),
    "10,000 rows, xlsx": partial(long_table, 10_000, "t.xlsx"),
    "100,000 rows, xlsx": partial(long_table, 100_000, "t.xlsx"),
    "a lab's 100,000 rows, CSV": partial(lab_table, "t.csv"),
    "a lab's 100,000 rows, xlsx": partial(lab_table, "t.xlsx"),
    "six rows": partial(six_rows, False),
    "six rows and a stray space": partial(six_rows, True),
    "1,000 form workbooks": forms,
    "one gene of 50,000 by 100": genes,
    "limit: file size": partial(text, "A,100,1,120\n", 8_500_000),
    "limit: cells, CSV": partial(text, "A,100,1,120\n", 8_000_000),
    "limit: cells, xlsx": stray_cell,
    "limit: unpacked size": unpacks_far,
    "limit: stages": many_stages,
    "limit: spec size": lambda _: "a: b\n" * 1_000_000,
    "limit: spec values": lambda _: "a: [" + "1," * 120_000 + "]",
    "limit: spec nesting": lambda _: "a: " + "[" * 200_000,
    "limit: spec aliases": aliases,
}


def read(path):
    from stagewise.analyses.lactate.reading.collect import read_step_tests
    from stagewise.data.files.reading import read_table
    from stagewise.data.prepare.steps import prepare
    from stagewise.kinds import load_spec
    from stagewise.problems import InputError

    try:
        study = load_spec(path)
        data = study.data["d"]
        table = prepare(read_table(data, study.folder), data, {}.__getitem__)
        outcome = f"{table.row_count} rows"
        for analysis in study.athlete_analyses.values():
            outcome += f", {len(read_step_tests(table, analysis).tests)} tests"
    except InputError as error:
        outcome = error.problems[0].message.split(". ")[0]
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{usage.ru_utime + usage.ru_stime:5.2f} s {megabytes:5.0f} MB  {outcome}")


def main(*arguments):
    """Writing and reading get a process each, because a child inherits its parent's peak memory."""
    match arguments:
        case ["--write", name, path]:
            random.seed(1)
            Path(path).write_text(CASES[name](Path(path).parent))
        case ["--read", path]:
            read(Path(path))
        case _:
            for name in (name for name in CASES if "".join(arguments) in name):
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder) / "stagewise.yaml"
                    print(f"{name:28}", end="", flush=True)
                    subprocess.run([sys.executable, __file__, "--write", name, path], check=True)
                    subprocess.run([sys.executable, __file__, "--read", path], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
