"""The manual's links, and its generated table of commands."""

import re
import runpy

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_relative_link_and_anchor_resolves():
    links = [
        (link, page)
        for page in PAGES
        for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', prose(page))
        if "://" not in link
    ]
    assert links
    assert [f"{page.name}: {link}" for link, page in links if not resolves(link, page)] == []


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "run", *ROOT.glob("examples/*/stagewise.yaml")]
    files += [file for folder in ("src", "benchmarks") for file in (ROOT / folder).rglob("*.py")]
    named = {
        link for file in files for link in re.findall(r"docs/\S+\.md", file.read_text("utf-8"))
    }
    assert named
    assert [link for link in named if not (ROOT / link).exists()] == []


def test_the_table_of_commands_is_up_to_date():
    """If this fails, run `python docs/write_spec_reference.py`."""
    with_commands = runpy.run_path(str(ROOT / "docs" / "write_spec_reference.py"))["with_commands"]
    page = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    assert "stagewise build SPEC" in page
    assert with_commands(page) == page
