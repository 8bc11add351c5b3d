"""Open a local file in a headless browser that makes no connection, and return what it reports."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --dump-dom"""
FIREFOX_OFF = """app.update.auto app.normandy.enabled browser.region.update.enabled
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled
    browser.safebrowsing.phishing.enabled browser.search.update
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled
    extensions.update.enabled media.gmp-manager.updateEnabled network.captive-portal-service.enabled
    network.connectivity-service.enabled dom.push.connection.enabled toolkit.telemetry.enabled
    toolkit.telemetry.unified"""
FIREFOX_ON = "network.dns.disabled browser.dom.window.dump.enabled"


def chromium(program, profile):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    nowhere = "--host-resolver-rules=MAP * ~NOTFOUND"
    return [program, *CHROMIUM_FLAGS.split(), *as_root, nowhere, f"--user-data-dir={profile}"]


def firefox(program, profile):
    """It has no way to print a page, so the page calls dump(). The screenshot makes it exit."""
    prefs = dict.fromkeys(FIREFOX_OFF.split(), "false") | dict.fromkeys(FIREFOX_ON.split(), "true")
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {v});\n' for k, v in prefs.items()))
    shot = ["--screenshot", profile / "unused.png"]
    return [program, "--headless", "--no-remote", "--profile", profile, *shot]


BROWSERS = {
    "Chromium": (chromium, ["chromium", "chromium-browser", "google-chrome"]),
    "Firefox": (firefox, ["firefox-esr", "firefox"]),
}


def report_of(browser, page):
    command, names = BROWSERS[browser]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{browser} is not on PATH")
    (profile := page.with_name("profile")).mkdir()
    arguments = [*command(program, profile), page.as_uri()]
    environment = os.environ | {"HOME": str(profile)}
    ran = subprocess.run(arguments, capture_output=True, text=True, timeout=180, env=environment)
    report = re.search(r"REPORT (%\S+) END", ran.stdout)
    assert report, f"a page's script failed: {ran.stderr[-500:]}"
    return json.loads(unquote(report[1]))


def played(browser, folder, games):
    """What `page_driver.js` sees of each game, by its name."""
    data = json.dumps(list(games.values())).replace("<", "\\u003c")
    driver = Path(__file__).with_name("page_driver.js").read_text()
    (page := folder / "all.html").write_text(f"<body><script>games = {data};\n{driver}</script>")
    return dict(zip(games, report_of(browser, page), strict=True))
