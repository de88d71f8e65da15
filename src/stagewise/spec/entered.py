"""Where the tests that were typed on the page are kept."""

from contextlib import suppress
from pathlib import Path

ENDING = ".entered.csv"
ENTERED = "entered"
"""The `data` of a lactate analysis that has typed tests alone."""
TYPED_COLUMNS = {"subject": "subject", "test": "test", "intensity": "load"} | {
    name: name for name in ("lactate", "heart_rate", "rpe", "date", "name", "mass")
}
"""The keys of such an analysis, under which models find these columns."""


def entered_path(spec: Path) -> Path:
    return spec.with_name(spec.stem + ENDING)


def journal_path(entered: Path) -> Path:
    return entered.with_name(f".{entered.stem}.journal")


def entered_files(spec: Path) -> list[Path]:
    """Those that the typed tests are read from."""
    path = entered_path(spec)
    return list(filter(Path.exists, [path, journal_path(path)])) if path.exists() else []


def without_spec(spec: Path) -> list[Path]:
    """The files of typed tests beside a spec whose own spec is gone, as after a renaming."""
    stems = {other.stem for other in spec.parent.glob("*.y*ml")} | {spec.stem}
    files = sorted(spec.parent.glob(f"[!.~]*{ENDING}"))
    return [file for file in files if file.name.removesuffix(ENDING) not in stems]


def holds_address(spec: Path) -> bool:
    with suppress(OSError):
        return any(b"@" in path.read_bytes() for path in entered_files(spec))
    return False
