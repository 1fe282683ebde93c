"""Settings: each change is checked through the command line."""

from playwright.sync_api import expect
from steps import (
    answer_quiz,
    button,
    choose_passphrase,
    field,
    give_passphrase_again,
    heading,
    shown_words,
    visit_settings,
)


def test_a_setting_is_stored_and_loosening_one_asks_for_the_passphrase(vault, open_app):
    page = open_app(vault)
    visit_settings(page, "General")
    field(page, "Theme").select_option("dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")

    button(page, "Protection").click()
    field(page, "Lock when idle for").select_option("4h")
    button(page.get_by_role("dialog"), "Cancel").click()
    expect(field(page, "Lock when idle for")).to_have_value("15m")
    modes = page.get_by_role("region", name="Mode")
    modes.get_by_role("button", name="Away").click()
    expect(modes.get_by_role("button", pressed=True)).to_contain_text("Away")
    modes.get_by_role("button", name="Home").click()
    give_passphrase_again(page, vault.passphrase)
    expect(modes.get_by_role("button", pressed=True)).to_contain_text("Home")

    button(page, "Mark a folder").click()
    field(page, "Folder").fill("Health")
    button(page, "Mark").click()
    expect(button(page, "Unmark")).to_be_visible()
    assert vault.json("mark", "--passphrase-file", vault.passphrase_file) == [
        {"folder": "Health", "marks": ["protected"]}
    ]

    button(page, "Audit log").click()
    expect(page.get_by_text("is whole")).to_be_visible()
    expect(page.get_by_role("cell", name="Marked", exact=True)).to_be_visible()


def test_shares_give_back_the_phrase_and_an_export_the_files(vault, open_app):
    vault.run("note", "new", "Boiler", input="Serviced in May")
    page = open_app(vault)
    visit_settings(page, "Recovery")
    button(page, "Make shares").click()
    field(page, "Your passphrase").fill(vault.passphrase)
    page.keyboard.press("Enter")
    shares = "\n".join(" ".join(shown_words(page, f"Share {number}")) for number in (1, 3))
    assert vault.json("recovery", "combine", input=shares)["phrase"] == vault.phrase
    button(page, "Close").click()

    button(page, "Export everything").click()
    field(page, "Folder").fill("~/out")
    button(page, "Export").click()
    expect(heading(page, "Exported 1 item")).to_be_visible()
    assert (vault.path / "out/Boiler.md").read_text() == "Serviced in May"


def test_changing_the_key_gives_the_space_the_words_that_were_confirmed(vault, open_app):
    page = open_app(vault)
    visit_settings(page, "Sync and devices")
    button(page, "Change the key").click()
    words = shown_words(page)
    button(page, "I have written them down").click()
    answer_quiz(page, words)
    field(page, "Your passphrase").fill(vault.passphrase)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert vault.json("recovery", "show", "--passphrase-file", vault.passphrase_file)["phrase"].split() == words


def test_a_duress_passphrase_is_set_and_tested_without_a_trace_in_the_page(vault, open_app):
    page = open_app(vault)
    visit_settings(page, "Protection")
    panel = page.get_by_role("region", name="Under pressure")
    before = panel.inner_text()
    button(panel, "Set").click()
    field(page, "Your passphrase").fill(vault.passphrase)
    choose_passphrase(page, "Duress passphrase", "under pressure")
    page.keyboard.press("Enter")
    button(panel, "Test").click()
    field(page, "Your passphrase").fill(vault.passphrase)
    field(page, "Duress passphrase").fill("under pressure")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That is the one.")).to_be_visible()
    assert panel.inner_text() == before
