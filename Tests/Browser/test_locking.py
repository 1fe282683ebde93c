"""The lock screen, the ways of locking, and hidden spaces."""

from playwright.sync_api import expect
from steps import (
    answer_quiz,
    button,
    choose_passphrase,
    expect_locked,
    expect_open,
    field,
    heading,
    open_note,
    panic,
    shown_words,
    unlock,
    visit,
    visit_settings,
)


def test_only_the_right_passphrase_unlocks(vault, open_app):
    vault.run("lock")
    page = open_app(vault)
    field(page, "Passphrase").fill("not the passphrase")
    button(page, "Unlock").click()
    expect(page.get_by_role("alert").first).to_contain_text("passphrase", ignore_case=True)
    expect(field(page, "Passphrase")).to_have_value("")
    unlock(page, vault.passphrase)


def test_the_lock_screen_leads_to_recovery(vault, open_app):
    vault.run("lock")
    page = open_app(vault)
    button(page, "Forgotten it?").click()
    field(page, "Recovery phrase").fill(vault.phrase)
    choose_passphrase(page, "New passphrase", "one that I will remember")
    button(page, "Recover").click()
    expect_open(page)
    assert vault.json("ls", "--passphrase-file", vault.write("new", "one that I will remember")) == []


def test_coffer_lock_empties_the_page(vault, open_app):
    vault.run("note", "new", "Marmalade", input="Seville oranges")
    page = open_app(vault)
    visit(page, "Notes")
    open_note(page, "Marmalade")
    assert "Seville" in page.content()
    vault.run("lock")
    expect_locked(page)
    assert "Seville" not in page.content() and "Marmalade" not in page.content()


def test_the_panic_key_saves_the_typing_then_locks_and_clears_the_clipboard(vault, open_app):
    vault.run("code", "add", "--issuer", "Forge", input="JBSWY3DPEHPK3PXP")
    page = open_app(vault)
    visit(page, "Codes")
    button(page, "Copy the code for Forge").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    visit(page, "Notes")
    button(page, "New note").click()
    field(page, "Text").fill("Seville oranges")
    for _ in range(3):
        page.keyboard.press("Escape")
    expect_locked(page)
    assert "Seville" not in page.content()
    assert page.evaluate("navigator.clipboard.readText()") == ""
    assert vault.json("status", check=False)["locked"]
    assert vault.run("cat", "Seville oranges", "--passphrase-file", vault.passphrase_file) == "Seville oranges"


def test_the_passphrase_alone_decides_which_space_opens(vault, open_app):
    vault.run("note", "new", "Everyday", input="Milk")
    page = open_app(vault)
    visit_settings(page, "Protection")
    button(page, "Create a hidden space").click()
    words = shown_words(page)
    button(page, "I have written them down").click()
    answer_quiz(page, words)
    choose_passphrase(page, "Passphrase of the new space", "the other passphrase")
    button(page, "Create the space").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    panic(page)
    after_first = page.locator("body").inner_html()

    unlock(page, "the other passphrase")
    visit(page, "Notes")
    expect(heading(page, "No notes yet")).to_be_visible()
    button(page, "New note").click()
    field(page, "Title").fill("Sources")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("Sources")
    panic(page)
    assert page.locator("body").inner_html() == after_first

    unlock(page, vault.passphrase)
    visit(page, "Notes")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("Everyday")
    assert "Sources" not in page.content()
