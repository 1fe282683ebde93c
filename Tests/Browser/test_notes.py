"""Notes: saving, the preview, history and conflicts."""

import pytest
from playwright.sync_api import expect
from steps import button, field, give_passphrase_again, heading, open_note, visit

HOSTILE = """<script>document.title = 'run'</script>
<img src=x onerror="document.title = 'run'"> <a href="javascript:alert(1)">raw</a>

[script](javascript:alert(1)) [mixed](JaVaScRiPt:alert(1)) [data](data:text/html,hello) [local](/api/state)
![tracker](https://example.invalid/pixel.png) [plain](https://example.invalid/a_(b)) **bold** `<b>`

| Item | Cost |
|---|---|
| <svg onload=alert(1)> | 3 |
"""


def is_save(request):
    return request.method == "POST" and "/api/notes/" in request.url


def expect_saved(page):
    expect(page.get_by_role("region", name="Note", exact=True).get_by_role("status")).to_have_text("Saved")


@pytest.fixture
def speech(vault, open_app):
    """A page on which the note "Speech" is being written."""
    vault.run("note", "new", "Speech", input="Dear all\nThank you")
    page = open_app(vault)
    visit(page, "Notes")
    open_note(page, "Speech")
    button(page, "Write").click()
    return page


def test_a_note_saves_by_itself_and_its_checklist_can_be_ticked(vault, open_app):
    page = open_app(vault)
    visit(page, "Notes")
    button(page, "New note").click()
    page.keyboard.type("Shopping\n```\n- [ ] code\n\n```\n- [ ] milk\neggs")
    expect_saved(page)
    button(page, "Preview").click()
    expect(page.get_by_role("checkbox")).to_have_count(2)
    page.get_by_role("checkbox", name="eggs").check()
    expect_saved(page)
    assert vault.run("cat", "Shopping") == "```\n- [ ] code\n```\n- [ ] milk\n- [x] eggs"


def test_typing_during_a_slow_save_and_just_before_leaving_is_kept(vault, speech):
    held = []
    speech.route(
        "**/api/notes/*",
        lambda route: route.continue_() if held or not is_save(route.request) else held.append(route),
    )
    with speech.expect_request(is_save):
        field(speech, "Text").fill("First")
    field(speech, "Text").fill("First, and second")
    visit(speech, "Codes")
    with speech.expect_response(lambda response: "second" in (response.request.post_data or "")):
        held[0].continue_()
    assert vault.run("cat", "Speech") == "First, and second"
    assert vault.json("conflicts") == []


def test_a_save_that_fails_says_so_and_keeps_the_text(vault, speech):
    refusal = {"error": {"code": "failed", "message": "The disk is full."}}
    speech.route(
        "**/api/notes/*",
        lambda route: route.fulfill(json=refusal) if is_save(route.request) else route.continue_(),
    )
    field(speech, "Text").fill("Precious")
    expect(speech.get_by_role("alert")).to_contain_text("The disk is full.")
    visit(speech, "Codes")
    visit(speech, "Notes")
    open_note(speech, "Speech")
    expect(field(speech, "Text")).to_have_value("Precious")
    speech.unroute("**/api/notes/*")
    expect_saved(speech)
    assert vault.run("cat", "Speech") == "Precious"


def test_hostile_markdown_stays_text(vault, open_app):
    title = "<img src=x onerror=alert(1)>"
    nests = "\n" + "> " * 5000 + "deep\n\n" + "- " * 5000 + "deep\n\n" + "[*_`~" * 5000
    vault.run("note", "new", title, "--tag", "<i>tag", input=HOSTILE + nests)
    page = open_app(vault)
    visit(page, "Notes")
    open_note(page, title)
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("<script>document.title = 'run'</script>")
    expect(preview.get_by_role("cell").first).to_have_text("<svg onload=alert(1)>")
    expect(preview.get_by_role("strong").first).to_have_text("bold")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("<i>tag")
    assert preview.locator("script, img, svg, b").count() == 0
    assert preview.locator("a").evaluate_all("links => links.map(link => [link.href, link.rel])") == [
        ["https://example.invalid/pixel.png", "noreferrer noopener"],
        ["https://example.invalid/a_(b)", "noreferrer noopener"],
    ]
    assert page.title() == "Coffer"


def test_an_open_note_follows_a_change_and_history_restores_the_text_before_it(vault, speech):
    vault.run("note", "set", "Speech", input="Rewritten")
    expect(field(speech, "Text")).to_have_value("Rewritten")
    button(speech, "History").click()
    field(speech, "Versions").select_option(index=1)
    expect(speech.get_by_role("region", name="This version")).to_contain_text("Dear all")
    button(speech, "Restore this version").click()
    expect(field(speech, "Text")).to_have_value("Dear all\nThank you")
    expect_saved(speech)
    assert vault.run("cat", "Speech") == "Dear all\nThank you"


def test_a_change_that_comes_between_is_a_conflict_shown_side_by_side(vault, speech):
    def interfere(route):
        if is_save(route.request):
            vault.run("note", "set", "Speech", input="Dear all\nFrom the terminal")
        route.continue_()

    speech.route("**/api/notes/*", interfere)
    field(speech, "Text").fill("Dear all\nFrom the browser")
    button(speech, "Compare").click()
    sides = speech.get_by_role("group", name="Version")
    expect(sides).to_have_count(2)
    assert sorted(sides.get_by_role("mark").all_inner_texts()) == ["From the browser", "From the terminal"]
    button(sides.filter(has_text="From the terminal"), "Keep this one").click()
    expect(heading(speech, "No conflicts")).to_be_visible()
    assert vault.run("cat", "Speech") == "Dear all\nFrom the terminal"


def test_a_protected_note_locks_again_and_keeps_what_was_being_typed(vault, open_app):
    vault.run("note", "new", "Diary", input="Seville oranges")
    vault.run("mark", "Diary")
    vault.run("config", "set", "protect.time", "8s")
    page = open_app(vault)
    # The save is held up until the note has locked.
    held = []
    page.route(
        "**/api/notes/*", lambda route: held.append(route) if is_save(route.request) and not held else route.continue_()
    )
    visit(page, "Notes")
    page.get_by_role("button", name="Diary").click()
    give_passphrase_again(page, vault.passphrase)
    button(page, "Write").click()
    with page.expect_request(is_save):
        field(page, "Text").fill("Seville oranges, and lemons")
    expect(heading(page, "This note has locked again")).to_be_visible()
    assert page.get_by_role("textbox").count() == 0 and "Seville" not in page.content()
    held[0].continue_()
    button(page, "Open it again").click()
    give_passphrase_again(page, vault.passphrase)
    expect_saved(page)
    assert vault.run("cat", "Diary", "--passphrase-file", vault.passphrase_file) == "Seville oranges, and lemons"
