"""Slims matplotlib's SVG. WeasyPrint's time and memory go by the number of nodes and styles."""

import re

_LONE_CHILD = re.compile(r'<g id="[\w.]+">\s*(<(?:path [^>]*/>|text [^>]*>[^<]*</text>))\s*</g>')
_TAG = re.compile(r"<(?:path|text|use) [^>]*>")
_STYLE = re.compile(r'style="([^"]*)"')
_NO_TURN = re.compile(r' transform="rotate\(-?0 [^"]*"')
_SHEET = re.compile(r"<defs>\s*<style[^>]*>\*\{([^}]*)\}</style>\s*</defs>")
# Hundredths of a point are finer than any printer.
_PATH = re.compile(r' d="[^"]*"')
_EXCESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")


def slim(svg: str) -> str:
    if sheet := _SHEET.search(svg):
        svg = svg.replace(sheet[0], "").replace("<svg ", f"<svg {_attributes(sheet)} ", 1)
    return _TAG.sub(_slim_tag, _LONE_CHILD.sub(r"\1", svg))


def _slim_tag(tag: re.Match[str]) -> str:
    text = _STYLE.sub(_attributes, _NO_TURN.sub("", tag[0]))
    return _PATH.sub(lambda path: _EXCESS_DIGITS.sub("", path[0]), text)


def _attributes(style: re.Match[str]) -> str:
    declarations = (declaration.partition(":") for declaration in style[1].split(";"))
    return " ".join(f'{name.strip()}="{value.strip()}"' for name, _, value in declarations)
