"""Things that a user does in many tests."""

import subprocess
import time

from playwright.sync_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def heading(scope, name):
    return scope.get_by_role("heading", name=name, exact=True)


def visit(page, view):
    """Goes to a view by the navigation."""
    page.get_by_role("link", name=view).first.click()
    expect(page.get_by_role("heading", name=view, exact=True, level=1)).to_be_visible()


def visit_settings(page, section):
    visit(page, "Settings")
    button(page, section).click()


def expect_open(page):
    expect(page.get_by_role("link", name="Notes").first).to_be_visible()


def expect_locked(page):
    expect(heading(page, "Coffer is locked")).to_be_visible()


def unlock(page, passphrase):
    expect_locked(page)
    field(page, "Passphrase").fill(passphrase)
    page.keyboard.press("Enter")
    expect_open(page)


def panic(page):
    page.keyboard.press("Control+Shift+L")
    expect_locked(page)


def give_passphrase_again(page, passphrase):
    dialog = page.get_by_role("dialog", name="Enter your passphrase")
    field(dialog, "Passphrase").fill(passphrase)
    page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()


def choose_passphrase(page, label, passphrase):
    field(page, label).fill(passphrase)
    field(page, "The same again").fill(passphrase)


def shown_words(page, name="Recovery phrase"):
    words = page.get_by_role("list", name=name)
    expect(words).to_be_visible()
    return words.get_by_role("listitem").all_inner_texts()


def answer_quiz(page, words):
    labels = page.locator(".phrase-quiz label")
    expect(labels).to_have_count(3)
    for label in labels.all_inner_texts():
        field(page, label).fill(words[int(label.split()[1]) - 1])


def open_note(page, title):
    page.get_by_role("list", name="Notes").get_by_role("button", name=title).click()
    expect(field(page, "Title")).to_have_value(title)


def totp_since(start, secret):
    """The codes that oathtool gives for every period from `start` until now."""
    periods = int(time.time()) // 30 - int(start) // 30
    command = ["oathtool", "--totp", "--base32", f"--now=@{int(start)}", f"--window={periods}", secret]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def scanned(image, path):
    """What zbar reads in an image as the page shows it."""
    image.screenshot(path=path)
    command = ["zbarimg", "--nodbus", "--quiet", "--raw", path]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
