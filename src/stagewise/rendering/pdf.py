"""HTML to archival PDF. What WeasyPrint would only log, such as a lost figure, is a failure."""

import contextlib
import datetime
import io
import logging
import os
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from stagewise.plots.typeface import FONT, FONT_FILES, no_font_has
from stagewise.problems import DocumentError
from stagewise.rendering.job import Render, TwoSteps

if TYPE_CHECKING:
    from stagewise.plots.canvas import Canvas

# Relative URLs resolve against this name, which by RFC 2606 no machine has. It is never looked up.
_BASE = "https://assets.invalid/"
# Attachments need a date, and the clock would make each run's bytes differ.
_FIXED_DATE = datetime.datetime(2000, 1, 1)
_VARIANT = "pdf/a-3a"
# It never shows, but WeasyPrint would make a box of each.
_SPACE_IN_TABLES = re.compile(r"(</?(?:thead|tbody|tr)>|</t[dh]>)\s+(?=<)")
_INSTALL = {
    "linux": "On Debian or Ubuntu, run: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 "
    "libharfbuzz-subset0",
    "darwin": "Run: brew install pango",
    "win32": "Install stagewise with conda, whose WeasyPrint brings Pango: "
    "conda env create -f environment.yml",
}


@dataclass(frozen=True)
class Attachment:
    name: str
    description: str
    content: bytes


@dataclass(frozen=True)
class Source:
    """A document as HTML, with the only files that it may refer to."""

    html: str
    css: tuple[bytes, ...]
    files: tuple[tuple[str, bytes], ...]
    """With the CSS, they are the same for a whole run."""
    figures: "Mapping[str, Callable[[], Canvas]]"
    """Those that are yet to be drawn, by file name."""
    attachments: Sequence[Attachment] = ()
    most_pages: int = 0
    tighter: "Callable[[], Source] | None" = None
    """The same document in smaller type, for when this one runs past `most_pages`."""
    only_drawn: Sequence[str] = ()
    """Values that a figure shows and the text may not, as they would be printed."""
    svgs: Mapping[str, bytes] = field(default_factory=dict)

    def drawn(self) -> "Source":
        """The same, with its figures turned into `svgs`."""
        if not self.figures:
            return self
        # A run with no figure to draw need not wait for matplotlib to load.
        from stagewise.plots.drawing import render

        svgs = {name: render(draw(), "svg") for name, draw in self.figures.items()}
        return replace(self, figures={}, svgs=svgs)


def warm_up() -> None:
    """Imports WeasyPrint ahead of the first document."""
    with contextlib.suppress(DocumentError):
        _weasyprint()


def lay_out(source: Source) -> Any:
    """WeasyPrint's laid-out pages, which can be inspected before they are written."""
    document = _render(source)
    if source.tighter and len(document.pages) > source.most_pages:
        return min(document, _render(source.tighter()), key=lambda each: len(each.pages))
    return document


def _render(source: Source) -> Any:
    weasyprint = _weasyprint()
    figures = source.drawn().svgs
    with _logs_are_failures():
        fonts, sheets = _style(source.css, source.files)
        fetcher = _fetcher({**dict(source.files), **figures})
        text = _SPACE_IN_TABLES.sub(r"\1", source.html)
        html = weasyprint.HTML(string=text, base_url=_BASE, url_fetcher=fetcher)
        return html.render(fonts, stylesheets=sheets, pdf_variant=_VARIANT)


def write_pdf(source: Source) -> bytes:
    document = lay_out(source)
    attachments = [
        _weasyprint().Attachment(
            file_obj=io.BytesIO(attachment.content),
            url_fetcher=_fetcher({}),
            name=attachment.name,
            description=attachment.description,
            created=_FIXED_DATE,
            modified=_FIXED_DATE,
            relationship="Data",
        )
        for attachment in source.attachments
    ]
    with _logs_are_failures():
        return bytes(document.write_pdf(pdf_variant=_VARIANT, attachments=attachments))


def one_pdf(path: str, make_source: Callable[[], Source]) -> TwoSteps:
    """Words and draws a document in the main process, so that a worker loads only WeasyPrint."""

    def prepare() -> Render:
        source = make_source().drawn()
        # Seldom needed, and unpickling it loads the rest after all.
        tighter = source.tighter and partial(_unpickled, pickle.dumps(source.tighter))
        return partial(_file, path, replace(source, tighter=tighter))

    return TwoSteps(prepare)


def _unpickled(make_source: bytes) -> Source:
    source: Source = pickle.loads(make_source)()
    return source


def _file(path: str, source: Source) -> dict[str, bytes]:
    return {path: write_pdf(source)}


@cache
def _weasyprint() -> Any:
    if sys.platform == "darwin":
        # Python from python.org does not look where Homebrew puts Pango. It is not too late to say
        # so here: cffi falls back on ctypes' `find_library`, which reads this at each call.
        os.environ.setdefault(
            "DYLD_FALLBACK_LIBRARY_PATH", "/opt/homebrew/lib:/usr/local/lib:/usr/lib"
        )
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "HarfBuzz-Subset")
            import weasyprint
    except OSError:
        remedy = _INSTALL.get(sys.platform, "Install it with your system's package manager.")
        raise DocumentError(f"PDFs need the Pango library, which is missing. {remedy}") from None
    return weasyprint


def _fetcher(files: Mapping[str, bytes]) -> Any:
    urls = _weasyprint().urls

    def fetch(url: str, headers: object = None) -> Any:
        if url.startswith("data:"):
            return urls.URLFetcher(allowed_protocols=["data"]).fetch(url)
        name = unquote(url.removeprefix(_BASE))
        if not url.startswith(_BASE) or name not in files:
            # Logged here, since drawing an SVG would swallow the exception.
            logging.getLogger("weasyprint").error(
                "'%s' is not one of this build's files. Put it in the folder that "
                "`lab.templates` names, and refer to it by its name alone.",
                name,
            )
            raise LookupError(name)
        media_type = {".svg": "image/svg+xml", ".css": "text/css"}.get(Path(name).suffix)
        return urls.URLFetcherResponse(url, files[name], {"Content-Type": media_type or "*/*"})

    fetcher = urls.URLFetcher(allowed_protocols=[])
    fetcher.fetch = fetch
    return fetcher


@lru_cache(maxsize=2)
def _style(css: tuple[bytes, ...], files: tuple[tuple[str, bytes], ...]) -> tuple[Any, list[Any]]:
    weasyprint = _weasyprint()
    fonts = weasyprint.text.fonts.FontConfiguration()
    faces = "".join(
        f"@font-face {{ font-family: '{FONT}'; font-style: {style}; font-weight: {weight};"
        f" src: url({Path(file).name}) }}"
        for (style, weight), file in FONT_FILES.items()
    )
    font_files = {Path(file).name: Path(file).read_bytes() for file in FONT_FILES.values()}
    fetcher = _fetcher(font_files | dict(files))
    with _logs_are_failures():
        return fonts, [
            weasyprint.CSS(
                file_obj=io.BytesIO(sheet), base_url=_BASE, font_config=fonts, url_fetcher=fetcher
            )
            for sheet in (faces.encode(), *css)
        ]


@contextlib.contextmanager
def _logs_are_failures() -> Iterator[None]:
    messages: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        # Without harfbuzz-subset the PDF is the same, only slower to write.
        if record.levelno >= logging.WARNING and "instead of HarfBuzz-Subset" not in record.msg:
            messages.append(record.getMessage())
        return False

    logger = logging.getLogger("weasyprint")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)
    if messages:
        raise DocumentError(_explain(messages[0]))


def _explain(message: str) -> str:
    if message.startswith(".notdef") and (code := re.search(r"U\+([0-9A-F]+)", message)):
        return no_font_has(chr(int(code[1], 16)))
    if message.startswith(("Ignored", "Invalid")):
        return f"A style sheet cannot be used: {message} Correct the CSS in `lab.templates`."
    return message
