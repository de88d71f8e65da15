"""The settings of one analysis's data: files, sheets, columns and the order of tests."""

from collections.abc import Collection
from typing import Any

from werkzeug.datastructures import MultiDict

from stagewise.data.cells import as_text, fault_of, looks_numeric
from stagewise.data.dates import as_month, looks_like_date
from stagewise.data.files.sources import WORKBOOKS
from stagewise.data.table import Table, label_key
from stagewise.page.chosen import RefusedError
from stagewise.page.offers import folder
from stagewise.page.offers.roles import FOR_SEVERAL, ROLES, Heading, headings
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.settings.fields import Changes, test_fields
from stagewise.spec.editing import Edits
from stagewise.text.language import Language

_ROWS, _MOST_FILES, _MOST_WORKBOOKS, _MOST_LABELS = 8, 40, 5, 60


class DataForm:
    """Each part is read with the edits of those before it, as the columns depend on the files."""

    def __init__(self, file: SpecFile, name: str, form: MultiDict[str, str], say: Language) -> None:
        self.pending, self.name, self.form, self.say = file, name, form, say
        self.changes = Changes(labels={("analyses", name, r): say(t) for r, t in ROLES.items()})
        self.view: dict[str, Any] = {"files": [], "sheets": [], "columns": [], "order": []}
        self._fields = test_fields(file, name, say)
        self.view["fields"] = [each.view(file, form) for each in self._fields]

    def read(self, listing: Collection[str], table: Table | None) -> None:
        """`table` is the saved spec's. After an error, `view` has the parts up to it."""
        saved = self.pending
        if origin := saved.origin(self.name):
            self._files(origin, listing)
            self._sheets(origin)
        self.changes.from_fields(self._fields, saved, self.form)
        rows = {path: value for path, value in self.changes.edits.items() if path[0] == "data"}
        self._edit(rows)
        if table is None or self.pending is not saved:
            table = folder.table_of(self.pending, self.name)
        self._columns(table)
        self._order(table)
        self._edit(self.changes.edits)

    def _edit(self, edits: Edits) -> None:
        self.pending = self.pending.with_edits(edits)

    def _ticked(self, group: str, saved: dict[str, bool], label: str) -> list[str] | None:
        """Shows a group of boxes. Returns those that are ticked, if that is a change."""
        shown, ticked = self.form.getlist(f"shown:{group}"), self.form.getlist(group)
        state = {key: key in ticked if key in shown else was for key, was in saved.items()}
        self.view[group] = list(state.items())
        if state == saved:
            return None
        before, after = ([key for key, is_on in each.items() if is_on] for each in (saved, state))
        if not after:
            raise RefusedError(self.say("Tick at least one file and one sheet."))
        self.changes.note(label, ", ".join(before), ", ".join(after))
        return after

    def _files(self, origin: str, listing: Collection[str]) -> None:
        file = self.pending
        patterns = file.spec.data[origin].file
        read = set(folder.files_of(file.spec, patterns))
        read = {name for name in read if not file.spec.data[origin].ignores(name)}
        others = [
            source
            for source, count in folder.sources(listing).items()
            if source not in read and (count == 1 or count > len(read) or "*" not in patterns[0])
        ]
        saved = dict.fromkeys(patterns, True)
        saved |= {source: False for source in others[:_MOST_FILES] if source not in saved}
        if ticked := self._ticked("files", saved, self.say("Files")):
            # A file that was taken out of use must not be offered again.
            dropped = sorted((read & set(patterns)) - set(folder.files_of(file.spec, ticked)))
            edits = folder.for_each_sport(file, origin, "file", folder.one_or_list(ticked))
            edits |= folder.leaving_files(file, dropped) if dropped else {}
            self._edit(edits | {**folder.ignoring(file, origin, [], [{"file": f} for f in ticked])})

    def _sheets(self, origin: str) -> None:
        file = self.pending
        data = file.spec.data[origin]
        books = [f for f in folder.files_of(file.spec, data.file) if f.lower().endswith(WORKBOOKS)]
        saved, entries = {}, {}
        for book in books if len(books) <= _MOST_WORKBOOKS else ():
            sheets = folder.sheets_of(file.spec, book)
            read = {s.name for s in (sheets and folder.sheets_read(sheets, data)) or ()}
            for sheet in (sheet for sheet in sheets if sheet.name and not sheet.hidden):
                key = f"{book} · {sheet.name}" if books[1:] else str(sheet.name)
                saved[key] = sheet.name in read
                entries[key] = {"file": book, "sheet": str(sheet.name)}
        if all(saved.values()) and len(saved) <= len(books):
            return
        if ticked := self._ticked("sheets", saved, self.say("Sheets")):
            wanted = [entries[key] for key in ticked]
            names = [entry["sheet"] for entry in wanted]
            spellings = [*wanted, *names, *({"sheet": name} for name in names)]
            left = [entry for key, entry in entries.items() if key not in ticked]
            edits = folder.ignoring(file, origin, left, spellings)
            self._edit({**edits, **folder.reading_sheets(file, origin, names)})

    def _columns(self, table: Table) -> None:
        file, say = self.pending, self.say
        found = headings(table, file.step_tests[self.name])
        chosen = {h.name: self.form.getlist(f"column:{h.name}") or h.roles for h in found}
        self.view["columns"] = [
            {
                "name": heading.name,
                "title": heading.title,
                "roles": chosen[heading.name] or [""],
                "cells": [_cell(heading, row) for row in range(min(table.row_count, _ROWS))],
            }
            for heading in found
        ]
        for role, title in ROLES.items():
            before = [heading for heading in found if role in heading.roles]
            after = [heading for heading in found if role in chosen[heading.name]]
            if role not in FOR_SEVERAL and len(after) > 1:
                # Giving a column a role takes that role from the column that had it.
                after = [heading for heading in after if role not in heading.roles]
                if len(after) > 1:
                    raise RefusedError(say("Only one column can be: {role}.", role=say(title)))
                for shown in self.view["columns"]:
                    if shown["name"] != after[0].name:
                        shown["roles"] = [each for each in shown["roles"] if each != role] or [""]
            if (names := [heading.name for heading in after]) != [h.name for h in before]:
                if not names and role in ("subject", "lactate"):
                    raise RefusedError(say("One column must be: {role}.", role=say(title)))
                self.changes.edits["analyses", self.name, role] = folder.one_or_list(names)
                titles = (", ".join(h.title for h in each) for each in (before, after))
                self.changes.note(say(title), *titles)
        at, settings = ("analyses", self.name), file.step_tests[self.name]
        if self.changes.edits.get((*at, "intensity")) and not settings.intensity:
            self.changes.edits[*at, "loads"] = None
        # A column that was taken out of use must not be offered again.
        dropped = [{"column": h.name} for h in found if h.roles and not any(chosen[h.name])]
        taken = [{"column": h.name} for h in found if any(chosen[h.name])]
        if origin := file.origin(self.name):
            edits = folder.ignoring(file, origin, dropped, taken)
            if any(path[0] == "analyses" for path in self.changes.edits):
                self.changes.edits |= edits

    def _order(self, table: Table) -> None:
        settings, edits = self.pending.step_tests[self.name], self.changes.edits
        at = ("analyses", self.name)
        test = edits.get((*at, "test"), settings.test)
        column = table.find(test) if test else None
        saved = list(settings.order)
        stated = saved if test == settings.test else []
        if not test and settings.order_by:
            edits[*at, "order_by"] = None
        labels: list[str] = []
        if column and not edits.get((*at, "order_by"), settings.order_by):
            texts = (
                as_text(value) for value in dict.fromkeys(column.values) if not fault_of(value)
            )
            labels = list({label_key(t): t for t in [*stated, *texts, *stated] if t}.values())
            sorting = [t for t in labels if looks_numeric(t) or looks_like_date(t) or as_month(t)]
            if len(labels) > _MOST_LABELS or 2 * len(sorting) > len(labels):
                if stated:
                    return
                labels = []
        usual = {label: n for n, label in enumerate(stated or labels, 1)}
        given = {t: self.form.get(f"place:{t}", usual.get(t), int) for t in labels}
        given |= {t: None for t in labels if self.form.get(f"place:{t}") == ""}
        # Of two with one number, the one that was moved there takes the place.
        moved = {t: (n, n - usual.get(t, len(labels) + 1)) for t, n in given.items() if n}
        order = sorted(moved, key=moved.__getitem__)
        self.view["order"] = [*zip(order, range(1, len(order) + 1), strict=True)]
        self.view["order"] += [(label, None) for label in labels if label not in moved]
        if order != saved and (saved or self.form.get("stamp")):
            edits[*at, "order"] = order or None
            self.changes.note(self.say("Order of tests"), ", ".join(saved), ", ".join(order))


def _cell(heading: Heading, row: int) -> str:
    values = (column.values[row] for column in heading.columns[:3])
    text = " · ".join("" if fault_of(value) else as_text(value)[:24] for value in values)
    return text + " …" * (len(heading.columns) > 3) if text.strip(" ·") else ""
