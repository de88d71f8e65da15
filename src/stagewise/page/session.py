"""What the page remembers while it runs."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from babel import Locale

from stagewise.output.decisions import add_entries, user
from stagewise.output.fingerprint import digest
from stagewise.page.building import Building
from stagewise.page.offers.spec_file import Saved
from stagewise.page.sending import Sending
from stagewise.page.workspace import Workspace
from stagewise.plots.colours import readable, tint
from stagewise.problems import DocumentError, InputError
from stagewise.rendering.assets import Assets
from stagewise.rendering.page import Look
from stagewise.spec.decisions import Log, LogEntry
from stagewise.spec.reports import Lab
from stagewise.text.language import CATALOGUES, Language, language

LANGUAGES = ("en", *sorted(path.stem for path in CATALOGUES.glob("*.po")))


class Session:
    def __init__(self, spec: Path) -> None:
        self.workspace = Workspace(spec)
        self.lock = threading.Lock()
        self.building = Building()
        self.sending = Sending(self.lock)
        self.by = user()
        self.language: str | None = None
        """As chosen on the page."""
        self.saved: list[Saved] = []
        """The savings of the spec that can be undone, the latest last."""

    @property
    def has_spec(self) -> bool:
        return self.workspace.path.exists()

    @property
    def assets(self) -> Assets | None:
        with suppress(InputError):
            return self.workspace.analysed.assets
        return None

    @property
    def lab(self) -> Lab:
        return self.workspace.spec.lab if self.workspace.spec else Lab()

    def record(self, choose: Callable[[], Iterable[LogEntry]]) -> Log:
        """Adds entries that are chosen under the lock, from the study as it is then."""

        def entries(_: Log) -> Iterable[LogEntry]:
            self.workspace.refresh()
            return choose()

        return add_entries(self.workspace.path, entries, self.by)

    def version(self) -> str:
        workspace, work = self.workspace, (self.building.runs, self.sending.stamp)
        return digest(workspace.version(), work, workspace.listing.stamp())[:16]

    def say(self, browsers: str | None) -> Language:
        """The page's choice, else the reports' language, else the browser's."""
        spec = self.workspace.spec
        if spec and self.assets:
            with suppress(DocumentError):
                return Look(spec.lab, spec.title, self.language or spec.language, self.assets).say
        usual = spec.language if spec and spec.language in LANGUAGES else browsers
        return language(self.language or usual or "en")

    def frame(self, say: Language) -> dict[str, Any]:
        """What every screen shows."""
        spec, colour = self.workspace.spec, readable(self.lab.colour)
        codes = dict.fromkeys([*LANGUAGES, say.code.replace("-", "_")])
        return {
            "say": say,
            "lab": self.lab.name,
            "title": spec.title if spec else "",
            "has_logo": bool(self.assets and self.assets.logo),
            "has_settings": spec is not None,
            "colour": colour,
            "tint": tint(colour, 0.07),
            "by": self.by,
            "languages": {code: Locale.parse(code).language_name or code for code in codes},
        }
