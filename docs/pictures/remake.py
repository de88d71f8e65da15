"""Makes the manual's pictures by following the tutorial. Needs what `./run test` installs."""

import io
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import stagewise

HERE = Path(__file__).parent
LACTATE = ["1.0", "1.0", "1.1", "14", "2.3", "4.1", "7.8"]
HEART_RATES = ["", "112", "126", "141", "155", "168", "181"]


def save(name: str, png: bytes) -> None:
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256).save(HERE / f"{name}.png", optimize=True)


def follow_the_tutorial(page: Page) -> None:
    def press(name: str) -> None:
        page.locator("a, button", has_text=name).first.click()
        page.wait_for_timeout(2000)

    def shoot(name: str, height: int) -> None:
        page.set_viewport_size({"width": 1100, "height": height})
        page.evaluate("scrollTo(0, 0)")
        page.wait_for_timeout(4000)
        save(name, page.screenshot())

    page.get_by_label("Your name").fill("Kim")
    page.keyboard.press("Tab")
    page.wait_for_timeout(2000)
    press("Type a test")
    page.get_by_label("Name", exact=True).fill("Ada Example")
    press("Start the test")
    for stage in zip(LACTATE, HEART_RATES, strict=True):
        page.keyboard.type("\n".join(stage) + "\n\n", delay=30)
    page.get_by_label("Body mass").fill("64")
    page.get_by_label("Mail address").fill("ada@example.org")
    page.keyboard.press("Tab")
    shoot("typing", 620)
    press("Finish the test")
    shoot("held", 680)
    press("Correct the typed values")
    page.get_by_label("Lactate (mmol/L), 3").fill("1.4")
    page.keyboard.press("Enter")
    press("Back to the results")
    shoot("test", 720)
    page.locator("textarea").fill("Well ridden. Keep the easy days easy.")
    press("Save the comment")
    press("Settings")
    page.get_by_label("Lab's name").fill("Example Lab")
    press("Review the changes")
    press("Save the settings")
    for name in ("Athletes", "Ada Example", "Read the report"):
        press(name)
    shoot("approve", 680)


def main() -> None:
    with tempfile.TemporaryDirectory() as lab, sync_playwright() as playwright:
        command = ["stagewise", "serve", lab, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(server.stdout.readline().strip())
                follow_the_tutorial(page)
            finally:
                server.kill()
    with tempfile.TemporaryDirectory() as out:
        stagewise.build(HERE.parents[1] / "examples/squad/stagewise.yaml", out=out, subject=["A1"])
        for n in "134":
            command = ["pdftoppm", "-r", "80", "-png", "-f", n, "-l", n, f"{out}/athletes/A1.pdf"]
            save(f"report-{n}", subprocess.check_output(command))


if __name__ == "__main__":
    main()
