"""What a run depends on, judged by content and never by a file's date."""

import hashlib
import json
import platform
from functools import cache
from pathlib import Path

from stagewise.version import __version__

# Those whose version can change a number or a page.
_LIBRARIES = (
    "babel",
    "chardet",
    "jinja2",
    "matplotlib",
    "numpy",
    "openpyxl",
    "pandas",
    "pillow",
    "python-calamine",
    "python-docx",
    "scipy",
    "statsmodels",
    "weasyprint",
    "xlrd",
    "xlsxwriter",
)


def digest(*parts: object) -> str:
    return bytes_hash(json.dumps(parts).encode())


def bytes_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_hash(path: Path) -> str | None:
    """The file's SHA-256, or None where it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def versions() -> dict[str, str]:
    return {"stagewise": __version__, **_installed()}


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import version

    # An install from git changes the code without changing the version number.
    package = Path(__file__).parent.parent
    modules = sorted([*package.rglob("*.py"), *package.rglob("*.R")])
    return {
        "stagewise_code": digest(*map(file_hash, modules))[:16],
        "python": platform.python_version(),
        **{name: version(name) for name in _LIBRARIES},
    }
