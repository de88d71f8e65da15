"""Fills a template. Templates run in Jinja's sandbox and see only text that is ready to print."""

import io
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import jinja2
from babel.core import UnknownLocaleError
from babel.messages.pofile import PoFileError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup
from PIL import Image, ImageOps

from stagewise.decoding import decode
from stagewise.plots.canvas import Canvas, Plot, printable
from stagewise.plots.colours import readable, tint
from stagewise.problems import DocumentError
from stagewise.rendering.assets import Assets, is_svg
from stagewise.rendering.pdf import Attachment, Source
from stagewise.spec.reports import Lab
from stagewise.text.direction import keep_order
from stagewise.text.language import Language, language
from stagewise.text.symbols import runs
from stagewise.version import __version__

_BREAKABLE = re.compile(r"(?<!\d)\.\d|\w/\w")
_STYLE_SHEETS = ("style.css", "gas.css", "squad.css")
_LOGO_PIXELS = (1000, 300)


@dataclass(frozen=True)
class Look:
    """What all of one report's documents share."""

    lab: Lab
    study_title: str
    language: str
    assets: Assets

    @property
    def say(self) -> Language:
        names = [f"{code}.po" for code in (self.language, self.language.partition("_")[0])]
        own = next((self.assets.own[name] for name in names if name in self.assets.own), None)
        try:
            return language(self.language, own)
        except (PoFileError, UnknownLocaleError, ValueError) as error:
            raise DocumentError(
                f"The language '{self.language}' cannot be used: {error}. Check its code, such as "
                "sv or pt_BR, and its message catalogue."
            ) from None

    @property
    def colour(self) -> str:
        return readable(self.lab.colour)


class Picture:
    """A figure for a template. It is drawn only if it is used, and the PDF is made."""

    def __init__(self, plot: Plot, look: Look, figures: dict[str, Callable[[], Canvas]]) -> None:
        self._plot, self._look, self._figures = plot, look, figures
        self.title, self.note = plot.title, plot.note
        self.alt = f"{plot.title}. {plot.note}"
        self.width, self.height = plot.width, plot.height

    @cached_property
    def src(self) -> str:
        name = f"figure-{len(self._figures)}.svg"
        self._figures[name] = partial(self._plot.drawn, self._look.say, self._look.colour)
        return name


class Page:
    """Gathers one document's pictures, then fills its template."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._figures: dict[str, Callable[[], Canvas]] = {}

    def picture(self, plot: Plot) -> Picture:
        return Picture(plot, self._look, self._figures)

    def fill(
        self, template: str, context: Mapping[str, Any], attachments: Sequence[Attachment] = ()
    ) -> Source:
        look, assets, say = self._look, self._look.assets, self._look.say
        files, logo = {**assets.built_in, **assets.own}, None
        if assets.logo:
            logo, content = _logo(assets.logo)
            files[logo] = content
        shared = {
            "lab": {"name": look.lab.name, "contact": look.lab.contact, "logo": logo},
            "study_title": look.study_title,
            "language": look.language.replace("_", "-"),
            "version": __version__,
            "say": lambda message, **values: say(message, **values),
        }
        environment = _environment(tuple(assets.built_in.items()), tuple(assets.own.items()))
        try:
            html = environment.get_template(template).render(shared | dict(context))
        except (jinja2.TemplateError, TypeError, ArithmeticError, RecursionError) as error:
            raise DocumentError(_template_mistake(error)) from None
        except UnicodeDecodeError:
            raise DocumentError("A template is not text. Save it as UTF-8.") from None
        settings = (
            f"@page {{ size: {look.lab.paper} }}"
            f"@page landscape {{ size: {look.lab.paper} landscape }}"
            # PDF/A forbids pictures that are marked for interpolation.
            "html { image-rendering: crisp-edges }"
            f"html {{ --colour: {look.colour}; --tint: {tint(look.colour, 0.07)} }}"
        )
        css = (
            settings.encode(),
            *(files[name] for name in _STYLE_SHEETS),
            files.get("custom.css", b""),
        )
        return Source(printable(html), css, tuple(files.items()), self._figures, attachments)


@lru_cache(maxsize=2)
def _environment(
    built_in: tuple[tuple[str, bytes], ...], own: tuple[tuple[str, bytes], ...]
) -> SandboxedEnvironment:
    """A lab's template takes the place of a built-in one, which stays at hand as stagewise/…"""
    ours = dict(built_in) | {f"stagewise/{name}": text for name, text in built_in}
    theirs = dict(own)

    def load(name: str) -> tuple[str, str, None] | None:
        if name in theirs:
            return decode(theirs[name]), name, None
        return (ours[name].decode(), name, None) if name in ours else None

    environment = SandboxedEnvironment(
        loader=jinja2.FunctionLoader(load),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_in_order,
    )
    environment.filters["symbols"] = _set_symbols
    return environment


def _in_order(value: object) -> object:
    """Applies to all that a template prints. Markup is made of values that have been through it."""
    return keep_order(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _set_symbols(text: str, heading: bool = False) -> Markup:
    """Sets symbols in italics, and keeps "p = .03" and "mmol/L" whole, which Pango would break."""
    text = keep_order(text)
    html = Markup().join(
        Markup("<i>{}</i>").format(run) if italic else run for run, italic in runs(text, heading)
    )
    words = [
        Markup('<span class="joined">{}</span>').format(word)
        if len(word) < 45 and _BREAKABLE.search(word)
        else word
        for word in html.split(" ")
    ]
    return Markup(" ").join(words)


def _template_mistake(error: Exception) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".html")]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else "A template"
    cause = f"there is no template '{error}'" if isinstance(error, LookupError) else error
    return f"{where}: {cause}. Correct the template in `lab.templates`."


@lru_cache(maxsize=1)
def _logo(content: bytes) -> tuple[str, bytes]:
    """A photo-sized logo would swell every report, and PDF/A wants its colours in RGB."""
    if is_svg(content):
        return "lab-logo.svg", content
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey where it should scale.
        image = image.point(lambda level: level / 257)
    image = image.convert("RGBA")
    image.thumbnail(_LOGO_PIXELS)
    file = io.BytesIO()
    image.save(file, "PNG", icc_profile=None)
    return "lab-logo.png", file.getvalue()
