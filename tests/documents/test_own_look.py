import io
import re

import pytest
from pages import TEST_A, jobs, lab, look_at, stage_rows
from PIL import Image
from pypdf import PdfReader

from stagewise.plots.colours import readable
from stagewise.problems import DocumentError, InputError
from stagewise.text.language import language

ROWS = stage_rows("Ann", 1, TEST_A)
EXTENDS = '{% extends "stagewise/athlete.html" %}'


def report(folder, files, top="lab: {templates: own}"):
    (folder / "own").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "own" / name).write_text(text, encoding="utf-8")
    return jobs(lab(folder, ROWS, top=top))["athletes/Ann.pdf"]


def block(text):
    return {"athlete.html": EXTENDS + "{% block meaning %}" + text + "{% endblock %}"}


def test_a_template_replaces_one_block_and_css_restyles(tmp_path):
    files = block("<p>Hei {{ athlete }}</p>") | {"custom.css": ".cards { display: none }"}
    text = look_at(report(tmp_path, files)).text
    assert "Hei Ann" in text and "Your training zones" in text
    assert "What this means" not in text and "First threshold" not in text


def test_sections_can_be_hidden(tmp_path):
    top = "reports: {athletes: {kind: athlete, hide: [zones, stages, method]}}"
    seen = look_at(report(tmp_path, {}, top))
    assert len(seen.pages) == 1
    assert "Zone" not in seen.text + " ".join(seen.figure_text)


@pytest.mark.parametrize(("mode", "name"), [("RGBA", "logo.png"), ("CMYK", "logo.jpg")])
def test_a_large_logo_does_not_swell_the_report(tmp_path, mode, name):
    Image.effect_noise((2400, 1600), 40).convert(mode).save(tmp_path / name)
    job = report(tmp_path, {}, f"lab: {{logo: {name}, name: Lab}}")
    assert len(job.render()[job.path]) < 600_000


def test_a_pale_colour_is_darkened_to_be_read():
    # By WCAG 2, #767676 is the palest grey with a contrast of 4.5 on white.
    assert readable("#767676") == "#767676"
    assert "#6e6e6e" < readable("#ffffff") <= "#767676"


@pytest.mark.parametrize(
    "markup",
    [
        '<img alt="x" src="URL">',
        '<img alt="x" src="../secret.svg">',
        '<link rel="attachment" href="URL">',
        '<link rel="stylesheet" href="URL">',
        '<p style="background: url(URL)">x</p>',
        '<svg width="9" height="9"><image width="9" height="9" href="URL"/></svg>',
        '<img alt="x" src="link.svg">',
        '{% include "../secret.svg" %}',
        "{{ say.__globals__.say }}",
        "{{ curve._look.assets }}",
    ],
)
def test_a_template_cannot_reach_outside_its_assets(tmp_path, markup):
    secret = tmp_path / "secret.svg"
    secret.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" id="a"/>')
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "link.svg").symlink_to(secret)
    job = report(tmp_path, block(markup.replace("URL", secret.as_uri())))
    with pytest.raises(DocumentError, match=r"not one of this build's files|no template|unsafe"):
        job.render()


def test_a_template_can_use_a_picture_in_its_folder(tmp_path):
    picture = {"seal.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'}
    job = report(tmp_path, picture | block('<img alt="Seal" src="seal.svg">'))
    assert job.render()[job.path].startswith(b"%PDF")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (block("\n{{ athelte }}"), "athlete.html, line 2: 'athelte' is undefined"),
        (block("\n\n{% if %}"), "athlete.html, line 3"),
        ({"custom.css": "p { colour: red }"}, "colour: red"),
    ],
)
def test_a_mistake_in_a_template_is_named(tmp_path, files, message):
    with pytest.raises(DocumentError, match=re.escape(message)):
        report(tmp_path, files).render()


def test_another_language_needs_only_a_catalogue(tmp_path):
    with pytest.raises(InputError, match=r"line 12: .*sv\.po"):
        report(tmp_path, {}, "lab: {templates: own}\nlanguage: sv")
    catalogue = {"sv.po": 'msgid "What this means"\nmsgstr "Vad det här betyder"\n'}
    text = look_at(report(tmp_path, catalogue, "lab: {templates: own}\nlanguage: sv")).text
    assert "Vad det här betyder" in text and "6,2" in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_catalogue_is_read_as_notepad_saves_it(encoding):
    catalogue = 'msgid "Rest"\r\nmsgstr "Vila på plats"\r\n'.encode(encoding)
    assert language("sv", catalogue)("Rest") == "Vila på plats"


def test_a_mistyped_field_in_a_catalogue_is_the_labs_to_mend():
    say = language("sv", b'msgid "{rate} bpm"\nmsgstr "{rat} slag"\n')
    with pytest.raises(DocumentError, match=r"\{rat\}.*lab\.templates.*'rate'"):
        say("{rate} bpm", rate=150)


def test_a_16_bit_logo_keeps_its_greys_and_is_fit_for_the_archive(tmp_path):
    Image.new("I;16", (40, 20), 0x4040).save(tmp_path / "logo.png")
    job = report(tmp_path, {}, "lab: {logo: logo.png, name: Lab}")
    (logo,) = PdfReader(io.BytesIO(job.render()[job.path])).pages[0].images
    assert logo.image.convert("L").getpixel((5, 5)) == 0x40
    assert logo.indirect_reference.get_object()["/Interpolate"].value is False
