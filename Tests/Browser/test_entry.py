"""First run: creating, recovering and joining."""

from playwright.sync_api import expect
from steps import (
    answer_quiz,
    button,
    choose_passphrase,
    expect_open,
    field,
    heading,
    open_note,
    shown_words,
    visit,
    visit_settings,
)


def test_first_run_makes_the_vault_only_once_the_phrase_is_confirmed(empty_vault, open_app):
    vault = empty_vault()
    page = open_app(vault)
    page.get_by_role("button", name="Create a vault").click()
    field(page, "Passphrase").fill(vault.passphrase)
    field(page, "The same again").fill("something else")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("not the same")
    choose_passphrase(page, "Passphrase", vault.passphrase)
    button(page, "Continue").click()

    words = shown_words(page)
    assert len(words) == 12
    button(page, "I have written them down").click()
    answer_quiz(page, ["mistaken"] * 12)
    button(page, "Create the vault").click()
    expect(page.get_by_role("alert")).to_contain_text("That is not word")
    assert not (vault.path / "vault/vault.json").exists()
    answer_quiz(page, words)
    button(page, "Create the vault").click()

    field(page, "Backup place").fill("https://relay.example")
    expect(page.get_by_label("Use it as a backup")).not_to_be_checked()
    field(page, "Backup place").fill(str(vault.path / "usb"))
    button(page, "Back up here").click()
    expect(heading(page, "Your vault is ready")).to_be_visible()
    page.evaluate("() => { window.print = () => {}; }")
    button(page, "Print a recovery sheet").click()
    page.emulate_media(media="print")
    assert shown_words(page) == words
    expect(page.get_by_text(str(vault.path / "usb"))).to_be_visible()
    expect(page.get_by_text("You need the disk or the account")).to_be_visible()
    expect(heading(page, "Your vault is ready")).to_be_hidden()
    page.emulate_media(media="screen")
    button(page, "Open the vault").click()
    expect_open(page)

    sheet = vault.json("recovery", "show", "--passphrase-file", vault.passphrase_file)
    assert sheet["phrase"].split() == words
    assert [remote["backup"] for remote in sheet["remotes"]] == [True]
    assert any(path.is_file() for path in (vault.path / "usb").rglob("*"))


def test_a_new_computer_recovers_from_the_words_and_a_copy(vault, empty_vault, open_app):
    vault.run("note", "new", "Boiler", input="Serviced in May")
    vault.run("backup", vault.path / "copy")
    page = open_app(empty_vault())
    page.get_by_role("button", name="Recover a vault").click()
    field(page, "Recovery phrase").fill(vault.phrase)
    field(page, "Where the copy is").fill(str(vault.path / "copy"))
    choose_passphrase(page, "New passphrase", "a new one for here")
    button(page, "Recover").click()
    visit(page, "Notes")
    open_note(page, "Boiler")
    expect(page.get_by_role("region", name="Preview")).to_have_text("Serviced in May")


def test_a_device_joins_with_a_code_once_the_first_agrees(vault, empty_vault, open_app):
    vault.run("note", "new", "Boiler", input="Serviced in May")
    vault.run("remote", "add", "shared", vault.path / "shared")
    vault.run("sync")
    first = open_app(vault)
    visit_settings(first, "Sync and devices")
    button(first, "Pair a device").click()
    field(first, "Your passphrase").fill(vault.passphrase)
    button(first, "Show a code").click()
    code = first.get_by_role("dialog").get_by_role("code").inner_text()

    second = open_app(empty_vault())
    second.get_by_role("button", name="Join another device").click()
    field(second, "Pairing code").fill(code)
    field(second, "Shared place (optional)").fill(str(vault.path / "shared"))
    field(second, "Name of this device (optional)").fill("travel laptop")
    choose_passphrase(second, "Passphrase for this device", "a new one for here")
    button(second, "Join").click()
    expect(heading(first, "Let “travel laptop” join?")).to_be_visible()
    button(first, "Let it join").click()
    expect(heading(first, "Paired")).to_be_visible()
    visit(second, "Notes")
    open_note(second, "Boiler")
