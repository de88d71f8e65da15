"""Builds the example from a workbook, with the installed package. `./run lowest` calls it."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import openpyxl


def stagewise(*arguments):
    subprocess.run([sys.executable, "-I", "-m", "stagewise", *arguments], check=True)


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text or None


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    stagewise("init")
    spec, table = Path("stagewise.yaml"), Path("simulated-tests.csv")
    book = openpyxl.Workbook()
    for row in csv.reader(table.read_text("utf-8").splitlines()):
        book.active.append(list(map(cell, row)))
    book.save("simulated-tests.xlsx")
    table.unlink()
    spec.write_text(spec.read_text("utf-8").replace(table.name, "simulated-tests.xlsx"), "utf-8")
    stagewise("build", "--quiet", str(spec))
    if not (documents := list(Path("reports").rglob("*.pdf"))):
        sys.exit("No document was written.")
    print(f"At the lowest stated versions, {len(documents)} PDF files were written.")
