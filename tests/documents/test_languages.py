import re

import pytest
from catalogues import PACKAGE, catalogue, source_messages, texts_passed_to
from pages import jobs, look_at
from support import ROOT

from stagewise.text.language import CATALOGUES


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("code", ["de", "nb"])
def test_every_message_is_translated_with_its_fields(code):
    messages = [message for message in catalogue(CATALOGUES / f"{code}.po") if message.id]
    wanted = {message.id for message in source_messages() if message.id}
    assert {message.id for message in messages} == wanted, "run: python tests/catalogues.py"
    for message in messages:
        for original, translation in zip(forms(message.id), forms(message.string), strict=True):
            fields = [set(re.findall(r"\{\w*\}?", text)) for text in (original, translation)]
            assert translation and fields[0] == fields[1], original


@pytest.mark.parametrize(
    ("code", "date", "axis"),
    [("de", "18. Mai 2026", "Laktat (mmol/L)"), ("nb", "18. mai 2026", "Laktat (mmol/L)")],
)
def test_the_example_keeps_its_layout_in_each_language(tmp_path, code, date, axis):
    for file in (ROOT / "examples" / "squad").glob("*.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    with (tmp_path / "stagewise.yaml").open("a", encoding="utf-8") as spec:
        spec.write(f"language: {code}\n")
    made = jobs(tmp_path / "stagewise.yaml")
    seen = look_at(made["athletes/A1.pdf"])
    assert len(seen.pages) == 4
    assert date in seen.pages[0] and axis in seen.figure_text
    assert re.search(r"\d,\d\d W/kg", seen.pages[0]) and not re.search(r"\d\.\d", seen.pages[0])
    for path in ("summary.pdf", "review.pdf", "supplement.pdf"):
        assert look_at(made[path]).pages


def test_every_finding_has_a_message():
    raised = {
        code
        for path in PACKAGE.rglob("*.py")
        for code in texts_passed_to(path, {"Finding", "CannotAnswerError"})
    }
    wording = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    assert len(raised) > 100
    assert {code for code in raised if f'"{code}": ' not in wording} == set()
