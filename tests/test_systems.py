"""Stand-ins for the habits of Windows and macOS."""

import mimetypes
import os
import sys

import pytest

from stagewise import atomic
from stagewise.page.app import create_app
from stagewise.page.session import Session
from stagewise.rendering import pdf


@pytest.mark.parametrize(("refusals", "content"), [(1, b"new"), (4, b"new"), (99, b"old")])
def test_a_file_that_a_scanner_has_open_is_replaced_once_it_is_free(
    tmp_path, monkeypatch, refusals, content
):
    path, tries, replace = tmp_path / "record", [], os.replace
    path.write_bytes(b"old")

    def refusing(*names):
        tries.append(names)
        if len(tries) <= refusals:
            raise PermissionError(13, "Access is denied")
        replace(*names)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: None)
    if content == b"new":
        atomic.write_atomically(path, b"new")
    else:
        with pytest.raises(PermissionError):
            atomic.write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]


def test_a_script_is_served_as_one_whatever_the_registry_says(tmp_path, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    client = create_app(Session(tmp_path / "stagewise.yaml"), "token").test_client()
    for name, kind in [("page.js", "text/javascript"), ("page.css", "text/css")]:
        with client.get(f"/token/static/{name}", "http://127.0.0.1:8000") as answer:
            assert answer.mimetype == kind


def test_any_process_that_lays_out_a_pdf_looks_in_homebrew(monkeypatch):
    pdf.warm_up()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "environ", {})
    pdf._weasyprint.__wrapped__()
    assert "/opt/homebrew/lib" in os.environ["DYLD_FALLBACK_LIBRARY_PATH"].split(":")
