"""Nothing from the vault stays in the browser's profile."""

from playwright.sync_api import expect
from steps import button, field, panic, unlock, visit

WORDS = {
    "file name": "quokkaledger",
    "file text": "zanzibarwombat",
    "search": "zanzibarwom",
    "note title": "marmosetdiary",
    "note text": "pangolinsecret",
    "issuer": "axolotlbank",
    "secret": "KRUGS4ZANFZSAYJAONSWG4TFOQ",
}


def files_with(word, profile):
    forms = [word.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    files = (path for path in profile.rglob("*") if path.is_file())
    return [path for path in files if any(form in path.read_bytes() for form in forms)]


def test_the_profile_holds_no_plaintext(vault, open_app):
    vault.run("lock")
    profile = vault.path / "profile"
    page = open_app(vault, profile=profile)
    unlock(page, vault.passphrase)

    file = vault.write(f"{WORDS['file name']}.txt", f"The account of {WORDS['file text']} is closed.")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(file)
    page.get_by_role("searchbox").first.press_sequentially(WORDS["search"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("mark").first).to_contain_text(WORDS["search"])
    page.get_by_role("main").get_by_text(WORDS["file name"]).first.click()
    expect(page.get_by_text(f"The account of {WORDS['file text']} is closed.")).to_be_visible()

    visit(page, "Notes")
    button(page, "New note").click()
    page.keyboard.type(f"{WORDS['note title']}\n{WORDS['note text']}")
    expect(page.get_by_role("list", name="Notes")).to_contain_text(WORDS["note title"])

    visit(page, "Codes")
    button(page, "Add code").click()
    field(page, "Secret").press_sequentially(WORDS["secret"])
    field(page, "Service").press_sequentially(WORDS["issuer"])
    page.keyboard.press("Enter")
    button(page, f"Copy the code for {WORDS['issuer']}").click()
    panic(page)

    # The browser closes with a note in its editor, which is when it saves what forms hold.
    unlock(page, vault.passphrase)
    visit(page, "Notes")
    page.get_by_role("button", name=WORDS["note title"]).click()
    button(page, "Write").click()
    expect(field(page, "Text")).to_have_value(WORDS["note text"])
    assert page.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [0, 0, ""]
    page.evaluate("localStorage.planted = 'plantednarrow'; localStorage.wide = 'plantedwide ☃'")
    page.context.close()

    assert files_with("plantednarrow", profile) and files_with("plantedwide", profile)
    found = {what: files_with(word, profile) for what, word in {**WORDS, "passphrase": vault.passphrase}.items()}
    assert {what: files for what, files in found.items() if files} == {}
