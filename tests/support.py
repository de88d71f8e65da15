"""What many tests need: the real data, and a spec run from end to end."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def reference(name):
    """A file of the real data, which is not in the repository. Without it, the test skips."""
    folder = os.environ.get("STAGEWISE_REFERENCE")
    if not folder:
        pytest.skip("STAGEWISE_REFERENCE does not name the folder of real data")
    return Path(folder).resolve() / name


def require_r(*packages):
    """Skips the test without R or these packages, unless STAGEWISE_NEEDS_R demands them."""
    if not shutil.which("Rscript"):
        why = "Rscript is not on the PATH"
    elif missing := [name for name in packages if not _r_has(name)]:
        why = f"R lacks {', '.join(missing)}, which install.packages() gives"
    else:
        return
    (pytest.fail if os.environ.get("STAGEWISE_NEEDS_R") else pytest.skip)(why)


@cache
def _r_has(package):
    command = ["Rscript", "-e", f"quit(status = !nzchar(system.file(package = '{package}')))"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def write_files(folder, **files):
    """Writes `spec=` as stagewise.yaml and each other keyword as a CSV; returns the spec's path."""
    for name, text in files.items():
        path = folder / ("stagewise.yaml" if name == "spec" else f"{name}.csv")
        path.write_text(text, encoding="utf-8")
    return folder / "stagewise.yaml"
