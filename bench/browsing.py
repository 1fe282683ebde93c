"""The app in Chromium on a large space, and its server's memory with a large video."""

import json
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import RUNS, Result, fresh_vault, shell
from storing import make_tiny_files

# The time from the start of the navigation to the frame that has the first items.
WATCH = """window.shown = new Promise(resolve => {
    const look = () => document.querySelector('[data-item]') ? resolve(performance.now()) : requestAnimationFrame(look);
    look();
})"""


@contextmanager
def serving(vault: str) -> Iterator[tuple[str, int]]:
    """The app's address, and its server's process id."""
    with subprocess.Popen(
        ["coffer", "ui", "--no-open", "--vault", vault], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.terminate()


def first_screen() -> Iterator[Result]:
    from playwright.sync_api import sync_playwright

    make_tiny_files(Path("many"), 100_000)
    make_tiny_files(Path("few"), 100)
    fresh_vault()
    shell("coffer add --no-read many")
    small = "--vault small --passphrase-file passphrase"
    shell(f"coffer init {small} && coffer add --no-read few {small} && coffer unlock {small}")
    times: list[list[float]] = [[], []]
    tiles = 0
    try:
        with serving("vault") as (many, _), serving("small") as (few, _), sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for _ in range(RUNS):
                for url, own in zip([many, few], times):
                    page = browser.new_page()
                    page.add_init_script(WATCH)
                    page.goto(url)
                    own.append(page.evaluate("window.shown"))
                    page.wait_for_timeout(1000)
                    tiles = max(tiles, page.locator("[data-item]").count())
                    page.close()
    finally:
        shell("coffer lock --vault small")
    large, little = map(statistics.median, times)
    measured = f"{large / little:.2f}x the time with 100 ({large:.0f} ms, {little:.0f} ms), {tiles} tiles"
    yield Result("first screen of 100,000 items", measured, "at most 2x", large / little <= 2)


def large_video() -> Iterator[Result]:
    fresh_vault()
    shell("truncate -s 4G film.mp4")
    with serving("vault") as (url, server):
        origin, token = url.split("/?token=")
        curl = f"curl --silent --fail --noproxy '*' -H 'Authorization: Bearer {token}'"
        name = """-H 'Coffer-File: {"name":"film.mp4"}'"""
        item = json.loads(shell(f"{curl} {name} -X POST -T film.mp4 {origin}/api/items"))["added"][0]["id"]
        original = f"{curl} {origin}/api/items/{item}/original"
        shell(f"{original} -r 0- | cmp - film.mp4")
        shell(f"for start in 3 1 4 2; do {original} -r ${{start}}000000000-${{start}}010000000 >/dev/null; done")
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server}/status").read_text())[0]) / 1024
    yield Result("uploading and playing 4 GiB", f"{peak:.0f} MiB at the server's peak", "under 150 MiB", peak < 150)
