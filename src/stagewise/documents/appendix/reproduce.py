"""reproduce.R and the coded rows that it reads, so that a co-author can check the models in R.

The script is the R files that the study needs, then a few calls for each analysis.
"""

from collections.abc import Mapping
from pathlib import Path

from stagewise.kinds import kind_of
from stagewise.result import AnyResult
from stagewise.text.r_source import vector

_HEAD = """\
# Redoes the appendix's models in R, from the coded rows in the folder `data`:
#
#   Rscript reproduce.R
#
# It prints R's figures above stagewise's, names what it does not redo, and ends with an error
# if a figure differs. The functions come first, and the analyses at the end.
"""


def reproduction_files(results: Mapping[str, AnyResult]) -> dict[str, bytes]:
    """The script and its data from anonymous results, by path in the appendix's folder."""
    sources, packages = [Path(__file__).with_name("checking.R")], set[str]()
    lines: list[str] = []
    data: dict[str, bytes] = {}
    for number, (name, result) in enumerate(results.items(), 1):
        # Not every R can open a file whose name has other letters.
        stem = name if name.isascii() else f"section.{number}"
        part = kind_of(result.settings).reproduction(name, stem, result)
        lines += [f"\n# ---- Section {number} ----\n", *part.lines]
        sources += part.sources
        packages |= part.packages
        data |= {f"data/{file}": content for file, content in part.data.items()}
    functions = [source.read_text("ascii") for source in dict.fromkeys(sources)]
    need = f"need({vector(sorted(packages))})"
    text = "\n".join([_HEAD, *functions, need, *lines, "\nfinish()\n"])
    return {"reproduce.R": text.encode("ascii"), **data}
