"""The messages in the source. Run this file to bring the catalogues up to date with them."""

import ast

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from support import ROOT

from stagewise.text.language import CATALOGUES

PACKAGE = ROOT / "src" / "stagewise"


def texts_passed_to(path, functions):
    """The leading literal arguments of each call. Babel's own reader misses those in f-strings."""
    nodes = ast.walk(ast.parse(path.read_bytes()))
    for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
        name = getattr(call.func, "id", getattr(call.func, "attr", None))
        if name in functions and call.args and isinstance(call.args[0], ast.Constant):
            yield (
                (call.args[0].value, call.args[1].value) if name == "plural" else call.args[0].value
            )


def source_messages():
    template = Catalog()
    for path in sorted([*(ROOT / "templates").glob("*.html"), *PACKAGE.rglob("*.html")]):
        location = path.relative_to(PACKAGE if path.is_relative_to(PACKAGE) else ROOT).as_posix()
        found = extract_from_file("jinja2", path, {"say": None}, options={"silent": "false"})
        for _, message, _, _ in found:
            template.add(message, locations=[(location, None)])
    for path in sorted(PACKAGE.rglob("*.py")):
        for message in texts_passed_to(path, {"say", "translatable", "plural"}):
            template.add(message, locations=[(path.relative_to(PACKAGE).as_posix(), None)])
    return template


def catalogue(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


if __name__ == "__main__":
    for path in CATALOGUES.glob("*.po"):
        updated = catalogue(path)
        updated.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
        for message in updated:
            # Babel takes the "% r" of "95% range" for a format field.
            message.flags.discard("python-format")
        with path.open("wb") as file:
            write_po(file, updated, width=100, ignore_obsolete=True)
