import io
import shutil

import pytest
import simulated_carts as sim
from browsing import follow, look, serving
from playwright.sync_api import expect
from support import ROOT

from stagewise.build import analyse

KEYS = {"analysis": "lactate", "subject": "C2", "test": "2026-03-03"}
LOADS = [load - 40 for load in sim.LOADS]


@pytest.fixture
def spec(tmp_path):
    """The example, with no key that names a cart's file."""
    ignore = shutil.ignore_patterns("reports")
    path = (
        shutil.copytree(ROOT / "examples/carts", tmp_path / "lab", ignore=ignore) / "stagewise.yaml"
    )
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if "cart:" not in line))
    return path


def result(spec):
    return analyse(spec).study.results["lactate"].athletes["C2"][0].result


def without_loads(path, seed=0):
    made = sim.breaths(LOADS, start=150, noise=0.04, seed=seed)
    return sim.write(path, sim.cosmed(made, "Tional", "Fic", loads=False))


def test_attaching_is_a_decision_and_the_wrong_file_is_refused(spec, new_tab):
    before, tab = spec.read_bytes(), new_tab(spec).open("cart", **KEYS)
    assert "names another person" in tab.press("cart", file="carts/C1_2026-03-02.csv")
    assert "loads are not this test's" in tab.press("cart", file="carts/C2_max.csv")
    content = (spec.parent / "carts/C1_2026-03-02.csv").read_bytes()
    assert "another person" in tab.press("cart", upload=(io.BytesIO(content), "a.csv"))
    assert not list(spec.parent.glob("stagewise.[cd]*"))
    assert not tab.press("cart", file="carts/C2_2026-03-03.csv")
    assert not tab.press("vt2", value="210")
    assert "VT1 below VT2" in tab.press("vt1", value="220")
    assert (result(spec).test.vt2, bool(result(spec).gas)) == (210, True)
    assert not tab.press("no_cart")
    assert (result(spec).test.vt2, result(spec).gas, spec.read_bytes()) == (None, None, before)


def test_the_page_notices_a_file_and_a_start_belongs_to_one_recording(spec, new_tab):
    file = without_loads(spec.parent / "export")
    tab = new_tab(spec).open("cart", **KEYS)
    assert not tab.press("cart", file="export")
    assert "ends before the test" in tab.press("cart_start", value="20:00")
    assert not tab.press("cart_start", value="2:30")
    assert not tab.open_test("C2", KEYS["test"]).press("lt2", value="200")
    assert "V-slope" in tab.open("cart", **KEYS).text
    version = tab.session.version()
    assert tab.open("cart", **KEYS).session.version() == version
    without_loads(file, seed=1)
    assert tab.session.version() != version
    assert "set in another recording" in tab.open("cart", **KEYS).text
    # A decision about the lactate does not rest on the cart's heart rates.
    assert result(spec).lt2.intensity == 200
    file.unlink()
    assert "was not found" in tab.open("cart", **KEYS).text
    without_loads(file)
    assert "V-slope" in tab.open("cart", **KEYS).text


def spot(page, plot, value):
    svg = page.locator(plot)
    svg.scroll_into_view_if_needed()
    low, high, start, end = svg.evaluate("svg => JSON.parse(svg.dataset.axis)")
    box, width = svg.bounding_box(), svg.evaluate("svg => svg.viewBox.baseVal.width")
    x = start + (value - low) / (high - low) * (end - start)
    return box["x"] + x * box["width"] / width, box["y"] + box["height"] / 2


def test_from_a_file_to_the_thresholds_in_a_browser(spec, browser, tmp_path):
    with serving(browser, spec.parent) as page:
        follow(page, "Fic Tional")
        follow(page, "Cart file")
        look(page, "cart-empty")
        page.set_input_files("#upload", without_loads(tmp_path / "Fic (1).txt"))
        expect(page.get_by_text("Click where the first stage starts.")).to_be_visible()
        look(page, "cart-no-start")
        page.mouse.click(*spot(page, "#breaths", 100))
        expect(page.locator("#stages .mean")).not_to_have_count(0)
        page.mouse.move(*spot(page, "#breaths", 600))
        page.mouse.down()
        page.mouse.move(*spot(page, "#breaths", 650), steps=3)
        page.mouse.up()
        expect(page.locator(".decision").filter(has_text="start to 2:")).to_be_visible()
        for marks, (plot, load) in enumerate([("#gases-1", 150), ("#gases-2", 215)], 1):
            page.mouse.click(*spot(page, plot, sim.steady_vo2(load)))
            expect(page.locator("#gases-1 .mark")).to_have_count(marks)
        look(page, "cart")
        page.set_viewport_size({"width": 820, "height": 1100})
        look(page, "cart-tablet")
    test = result(spec).test
    assert test.cart_file == "stagewise.carts/Fic_1.txt"
    assert test.cart_start == pytest.approx(150, abs=3)
    assert (test.vt1, test.vt2) == pytest.approx((150, 215), abs=5)
