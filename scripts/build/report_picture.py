"""Takes docs/report.png again. It needs the extra `test`, and Chromium on the PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.shared_data import ROOT

DOCUMENTS = ROOT / "examples" / "energy.csv"
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"


def main() -> None:
    kpe = Path(sys.executable).with_name("kpe")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        results, report = Path(scratch, "energy"), Path(scratch, "report.html")
        subprocess.run([kpe, "extract", DOCUMENTS, "-o", results], check=True)
        subprocess.run([kpe, "report", results, "--documents", DOCUMENTS, "-o", report], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE.split())
        page = browser.new_page(viewport={"width": 1100, "height": 1690})
        page.goto(report.as_uri())
        page.screenshot(path=ROOT / "docs" / "report.png")


if __name__ == "__main__":
    main()
