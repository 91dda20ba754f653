"""The browsers that the machine has installed."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from kit import eventually, program

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def launch_chromium(browser_type, page_cache=False):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
    ]
    return browser_type.launch(
        executable_path=shutil.which("google-chrome") or program("chromium"),
        args=quiet,
        ignore_default_args=["--disable-back-forward-cache"] if page_cache else [],
    )


class Firefox:
    """Playwright cannot drive an ordinary Firefox. This does, through Marionette, with the same methods as its page."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self._send("NewSession", timeouts={"implicit": 30_000})

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def _send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def _find(self, selector):
        return self._send("FindElement", using="css selector", value=selector)[ELEMENT]

    def goto(self, url):
        self._send("Navigate", url=url)

    def go_back(self):
        self._send("Back")

    def reload(self):
        self._send("Refresh")

    def click(self, selector):
        self._send("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self._send("ElementSendKeys", id=self._find(selector), text=text)

    def wait_for_selector(self, selector):
        self._find(selector)

    def evaluate(self, expression):
        return self._send("ExecuteScript", script=f"return {expression}", args=[], sandbox=None)


@contextmanager
def running_firefox(profile):
    settings = {
        "marionette.port": 0,
        "network.dns.disabled": True,  # so it reaches nothing but an address on this machine
        "browser.sessionhistory.max_total_viewers": 0,  # no page cache
    }
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, env={"HOME": str(profile), "PATH": "/usr/bin:/bin"}) as process:
        try:
            assert eventually(lambda: port.exists() and port.read_text())
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
