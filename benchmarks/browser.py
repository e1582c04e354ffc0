"""Headless Chromium that makes no connections of its own, for benchmarks and tests."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def wait_for_list(page):
    """Until a report's list of segments shows what its controls ask for."""
    page.wait_for_selector('#list[aria-busy="false"]', state="attached")
