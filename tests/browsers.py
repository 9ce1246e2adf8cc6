"""One small way to drive Chromium and Firefox, so that each browser test runs in both."""

import base64
import gc
import json
import os
import shutil
import time
from contextlib import contextmanager

import pytest

HEIGHT = 800
_PATIENCE_SECONDS = 20


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[-1]} is not on PATH")


class Tab:
    """What is the same in both browsers. Each step waits until the page has drawn its address."""

    def wait(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.value(condition):
            assert time.monotonic() < deadline, f"never true: {condition}"
            time.sleep(0.02)

    def settle(self):
        self.wait("document.body?.dataset.shown === location.hash")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.map((element) => element.innerText.trim())")

    def text(self, selector):
        return self.texts(selector)[0]

    def open(self, page, address="", width=1280):
        self.load(page.as_uri() + address, width)
        self.settle()
        return self

    def go(self, address):
        self.value(f"location.hash = {json.dumps(address)}")
        self.settle()

    def moving(self, step, *arguments):
        """Takes a step that changes the address, perhaps after a delay."""
        before = self.value("location.href")
        step(*arguments)
        self.wait(f"location.href !== {json.dumps(before)}")
        self.settle()

    def follow(self, selector):
        self.moving(self.click, selector)

    def back(self):
        self.moving(self.history_back)


class Chromium(Tab):
    def __init__(self, browser):
        self.page = browser.new_page()
        self.problems = []
        self.page.on("console", lambda message: self.problems.append(message.text))
        self.page.on("pageerror", self.problems.append)
        local = ("file:", "data:")
        self.page.on("request", lambda r: r.url.startswith(local) or self.problems.append(r.url))

    def load(self, url, width):
        self.page.goto("about:blank")
        self.page.emulate_media(media="null")
        self.resize(width)
        self.page.goto(url)

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": HEIGHT})

    def value(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def choose(self, name, value):
        self.moving(self.page.select_option, f"select[name={name}]", value)

    def press(self, key):
        self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def reload(self):
        self.page.reload()
        self.settle()

    def leave(self):
        self.page.goto("data:text/html,elsewhere")

    def history_back(self):
        self.page.go_back()

    def pdf(self):
        return self.page.pdf(format="A4")


class Firefox(Tab):
    """Playwright drives only its own build of Firefox, so this one is driven through Marionette."""

    def __init__(self, client):
        self.client = client
        self.problems = []

    def load(self, url, width):
        self.client.navigate("about:blank")
        self.resize(width)
        self.client.navigate(url)
        self.value("addEventListener('error', (event) => { window.failure = event.message })")

    def resize(self, width):
        # A window cannot be as narrow as a phone, but the viewport inside it can.
        with self.client.using_context("chrome"):
            size = f"width: {width}px; min-width: {width}px; max-width: {width}px; "
            size += f"height: {HEIGHT}px; min-height: {HEIGHT}px; max-height: {HEIGHT}px"
            self.client.execute_script(f"gBrowser.selectedBrowser.style.cssText = '{size}'")
        self.wait(f"innerWidth === {width}")

    def value(self, expression):
        script = f"if (window.failure) throw window.failure; return ({expression})"
        return self.client.execute_script(script, sandbox=None)

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def choose(self, name, value):
        self.follow(f"select[name={name}] option[value={json.dumps(value)}]")

    def press(self, key):
        from marionette_driver.keys import Keys

        self.type(getattr(Keys, key.replace("Arrow", "Arrow_").upper()))

    def type(self, text):
        self.client.actions.sequence("key", "keyboard").send_keys(text).perform()

    def reload(self):
        self.client.refresh()
        self.settle()

    def leave(self):
        self.client.navigate("data:text/html,elsewhere")

    def history_back(self):
        self.client.go_back()

    def pdf(self):
        printed = self.client._send_message(
            "WebDriver:Print", {"page": {"width": 21, "height": 29.7}}
        )
        return base64.b64decode(printed["value"])


@contextmanager
def chromium(_folder):
    program = _program(
        os.environ.get("GD_SQL_BROWSER", ""), "google-chrome", "chromium-browser", "chromium"
    )
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield Chromium(playwright.chromium.launch(executable_path=program, args=quiet))


@contextmanager
def firefox(folder):
    program = _program("firefox-esr", "firefox")
    client = pytest.importorskip("marionette_driver.marionette").Marionette(
        bin=os.path.realpath(program),
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        app_args=["--remote-allow-system-access", "--width=1400", "--height=1000"],
        prefs={"network.manage-offline-status": False, "network.dns.disabled": True},
    )
    try:
        client.start_session()
        yield Firefox(client)
    finally:
        client.cleanup()
        client.instance = None
        gc.collect()  # Left until Python shuts down, the profile's own clean-up fails noisily.
