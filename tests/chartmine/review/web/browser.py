"""A real browser, driven by keys."""

import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
# Without these, Chromium calls its maker's services as it starts.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_BETWEEN_PRESSES_MS = 200
"""Longer than the pause under which the page takes presses for a held key."""


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


class Reviewer:
    """One person at a laptop. `faults` collects script errors, breaches of the policy and requests to elsewhere."""

    def __init__(self, browser, url, credential):
        self.page = page = browser.new_page(viewport={"width": 1366, "height": 768})
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(url) or self.faults.append(request.url))
        page.goto(url)
        page.wait_for_selector(".signin input:focus")
        self.enter(credential)
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(_BETWEEN_PRESSES_MS)
        self.page.wait_for_selector('.screen[aria-busy="false"]')

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, text):
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def do(self, *keys):
        """Presses the keys, and waits until the screen takes the next."""
        self.press(*keys)
        self.settle()

    def go(self, key, awaited):
        self.press(f"Shift+{key}")
        self.page.wait_for_selector(awaited)

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    @property
    def question_id(self):
        """Made-up questions name themselves."""
        return self.text(".panel .wording").split("?")[0].split()[-1]
