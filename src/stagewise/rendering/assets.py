"""All that a document may draw on besides its results. Rendering reads no other file."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from stagewise.problems import InputError, Place, Problem, Problems, suggest
from stagewise.spec.reports import Lab
from stagewise.spec.study import Spec

_PACKAGE = Path(__file__).parent.parent
_SUFFIXES = {".html", ".css", ".po", ".png", ".jpg", ".jpeg", ".svg", ".ttf", ".otf", ".woff2"}
MOST_BYTES = 30_000_000
MOST_LOGO_PIXELS = 50_000_000


@dataclass(frozen=True)
class Assets:
    built_in: Mapping[str, bytes]
    own: Mapping[str, bytes]
    """The files in the lab's templates folder, by name."""
    logo: bytes | None
    digest: str
    files: tuple[Path, ...]
    """The user's files among them."""


def built_in_templates() -> Path:
    return _shipped("templates", in_checkout="templates")


def example_folder() -> Path:
    return _shipped("example", in_checkout="examples/squad")


def _shipped(name: str, in_checkout: str) -> Path:
    """A wheel carries these folders inside the package."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent.parent / in_checkout


def load_assets(spec: Spec) -> Assets:
    lab, problems = spec.lab, Problems()
    files: list[Path] = []
    own: dict[str, bytes] = {}
    logo = None
    with problems.gathering():
        files = _own_files(lab, spec.folder)
        own = {path.name: _read(path, lab.place("templates")) for path in files}
    catalogues = _read_folder(_PACKAGE / "text" / "catalogues")
    _check_languages(spec, [*catalogues, *own], problems)
    if lab.logo:
        files.append(spec.folder / lab.logo)
        with problems.gathering():
            logo = _read(files[-1], lab.place("logo"))
            _check_logo(logo, lab)
    problems.raise_any()
    built_in = _read_folder(built_in_templates())
    digest = hashlib.sha256(logo or b"")
    for folder in (built_in, catalogues, own):
        hashes = {name: hashlib.sha256(content).hexdigest() for name, content in folder.items()}
        digest.update(json.dumps(hashes).encode())
    return Assets(built_in, own, logo, digest.hexdigest(), tuple(files))


def _assets_in(folder: Path) -> list[Path]:
    """A link that leads out of the folder is not one of its files."""
    return [
        path
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in _SUFFIXES
        and path.is_file()
        and path.resolve().is_relative_to(folder.resolve())
    ]


def _read_folder(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _assets_in(folder)}


def _own_files(lab: Lab, spec_folder: Path) -> list[Path]:
    if lab.templates is None:
        return []
    if not (spec_folder / lab.templates).is_dir():
        message = (
            f"There is no folder '{lab.templates}'. Correct the path, which is relative to the "
            "spec, or create the folder with `stagewise templates`."
        )
        raise InputError(Problem(lab.place("templates"), message))
    return _assets_in(spec_folder / lab.templates)


def _read(path: Path, place: Place) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        remedy = "Check the path, which is relative to the spec."
        message = f"'{path.name}' cannot be read: {error.strerror}. {remedy}"
        raise InputError(Problem(place, message)) from None
    if len(content) > MOST_BYTES:
        message = f"'{path.name}' is larger than {MOST_BYTES // 10**6} MB. Use a smaller file."
        raise InputError(Problem(place, message))
    return content


def is_svg(content: bytes) -> bool:
    try:
        return ElementTree.fromstring(content).tag.endswith("svg")
    except ElementTree.ParseError:
        return False


def _check_logo(logo: bytes, lab: Lab) -> None:
    from PIL import Image

    if is_svg(logo):
        return
    try:
        with Image.open(io.BytesIO(logo), formats=["PNG", "JPEG"]) as image:
            if image.width * image.height <= MOST_LOGO_PIXELS:
                image.load()
                return
    except (OSError, SyntaxError, Image.DecompressionBombError):
        pass
    message = (
        f"The logo '{lab.logo}' is not a whole PNG, JPEG or SVG picture of up to "
        f"{MOST_LOGO_PIXELS // 10**6} megapixels. Save it again in one of these formats."
    )
    raise InputError(Problem(lab.place("logo"), message))


def _check_languages(spec: Spec, file_names: list[str], problems: Problems) -> None:
    known = ["en", *(name.removesuffix(".po") for name in file_names if name.endswith(".po"))]
    for settings in [spec, *(spec.reports or {}).values()]:
        code = settings.language
        if code and code not in known and code.partition("_")[0] not in known:
            problems.add(
                settings.place("language"),
                f"There is no message catalogue for the language '{code}'. {suggest(code, known)} "
                f"For another language, put {code}.po in the folder that `lab.templates` names.",
            )
