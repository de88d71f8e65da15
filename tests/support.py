"""What many tests need: the real data, and a spec run from end to end."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def reference(name):
    """A file of the real data, which is not in the repository. Without it, the test skips."""
    folder = os.environ.get("STAGEWISE_REFERENCE")
    if not folder:
        pytest.skip("STAGEWISE_REFERENCE does not name the folder of real data")
    return Path(folder).resolve() / name


def write_files(folder, **files):
    """Writes `spec=` as stagewise.yaml and each other keyword as a CSV; returns the spec's path."""
    for name, text in files.items():
        path = folder / ("stagewise.yaml" if name == "spec" else f"{name}.csv")
        path.write_text(text, encoding="utf-8")
    return folder / "stagewise.yaml"
