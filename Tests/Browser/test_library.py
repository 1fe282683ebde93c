"""Adding, finding, filing and trashing items in the library."""

import re

from playwright.sync_api import expect
from steps import button, visit

DELIVER = """([event, name, text]) => {
    const data = new DataTransfer();
    data.items.add(new File([text], name));
    const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.body.dispatchEvent(event === 'drop' ? new DragEvent(event, init) : new ClipboardEvent(event, init));
}"""


def tiles(page):
    return page.locator("[data-item]")


def tile(page, text):
    return tiles(page).filter(has_text=text)


def test_chosen_dropped_and_pasted_files_are_stored_and_found_as_you_type(vault, open_app):
    page = open_app(vault)
    expect(page.get_by_text("Your library is empty")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        button(page, "Add files").click()
    chooser.value.set_files(vault.write("café.txt", "The stopcock is under the sink."))
    expect(tiles(page)).to_have_count(1)
    page.evaluate(DELIVER, ["drop", "dropped.txt", "Bleed the radiators."])
    page.evaluate(DELIVER, ["paste", "pasted.txt", "Sweep the chimney."])
    expect(tiles(page)).to_have_count(3)
    assert vault.run("cat", "café.txt") == "The stopcock is under the sink."
    page.evaluate(DELIVER, ["drop", "again.txt", "Bleed the radiators."])
    expect(page.get_by_role("region", name="Uploads")).to_contain_text("again.txt is already in the vault")

    page.get_by_role("searchbox").press_sequentially("stopc")
    expect(tiles(page)).to_have_count(1)
    expect(tiles(page).locator("mark")).to_have_text("stopcock")
    tiles(page).click()
    expect(page.get_by_role("region", name="Text").locator("mark")).to_have_text("stopcock")
    assert page.url.endswith("#item") and page.title() == "Coffer"
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("stopc")


def test_closing_the_tab_during_an_upload_asks_first(vault, open_app):
    page = open_app(vault)
    held = []
    page.route("**/api/items", lambda route: held.append(route))
    page.get_by_role("searchbox").click()
    with page.expect_request("**/api/items"):
        page.evaluate(DELIVER, ["drop", "slow.txt", "Bleed the radiators."])
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    asked.value.dismiss()
    held[0].continue_()
    expect(tiles(page)).to_have_count(1)


def test_a_selection_is_tagged_trashed_and_brought_back_by_keyboard(vault, open_app):
    vault.run("add", vault.write("one.txt", "one"), "--tag", "home")
    vault.run("add", vault.write("two.txt", "two"))
    page = open_app(vault)
    grid = page.get_by_role("listbox", name="Items")
    expect(tiles(page)).to_have_count(2)
    for key in ("Space", "ArrowRight", "Space"):
        grid.press(key)
    button(page, "Tag").click()
    page.get_by_label("Add tags").fill("home, urgent")
    page.keyboard.press("Enter")
    expect(tile(page, "urgent")).to_have_count(2)
    button(page, "Undo").click()
    expect(tile(page, "urgent")).to_have_count(0)
    assert {item["title"]: item["tags"] for item in vault.json("ls")} == {"one": ["home"], "two": []}

    for undo in (True, False):
        grid.press("Control+a")
        expect(page.get_by_text("2 selected")).to_be_visible()
        grid.press("Delete")
        expect(tiles(page)).to_have_count(0)
        if undo:
            page.keyboard.press("Control+z")
            expect(tiles(page)).to_have_count(2)
    visit(page, "Trash")
    tile(page, "one").click(modifiers=["Control"])
    button(page, "Restore").click()
    expect(tiles(page)).to_have_count(1)
    button(page, "Empty the trash").click()
    button(page, "Delete for ever").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert [item["title"] for item in vault.json("ls")] == ["one"]


def test_suggested_filing_can_be_changed_and_accepted(vault, open_app):
    text = "Invoice INV-7\nInvoice date: 2 July 2024\nVAT 10.23\nTotal due 214.77\nPayment due within 30 days."
    vault.run("add", vault.write("bill.txt", text))
    page = open_app(vault)
    visit(page, "To review")
    card = page.get_by_role("article")
    expect(card.get_by_label("Type")).to_have_value("invoice")
    card.get_by_label("Folder").fill("Home/Bills")
    button(card, "Accept").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    (item,) = vault.json("ls")
    assert (item["type"], item["date"], item["folder"]) == ("invoice", "2024-07-02", "Home/Bills")


def test_a_protected_item_shows_only_between_the_passphrase_and_the_end_of_its_time(vault, open_app):
    vault.run("add", vault.write("diary.txt", "The key is under the geranium."))
    vault.run("mark", "diary")
    vault.run("config", "set", "protect.time", "5s")
    page = open_app(vault)
    page.get_by_role("searchbox").fill("geranium")
    expect(page.get_by_text("1 protected item were left out")).to_be_visible()
    expect(page.get_by_text("Nothing found")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    tile(page, "Protected").click()
    passphrase = page.get_by_role("dialog").get_by_label("Passphrase", exact=True)
    passphrase.fill(vault.passphrase)
    assert "geranium" not in page.content()
    passphrase.press("Enter")
    expect(page.get_by_text("under the geranium")).to_be_visible()
    expect(page.get_by_text("Give the passphrase to see this.")).to_be_visible()
    assert "geranium" not in page.content()


def test_hostile_names_and_files_stay_text(vault, open_app):
    hostile = "<img src=x onerror=console.error(1)>"
    script = "<script>console.error('ran')</script>"
    html = vault.write(f"{hostile}.html", f"<!doctype html><body>{script}<p>walrus &lt;b&gt;bold&lt;/b&gt;</p>")
    svg = vault.write(f"{hostile}.svg", f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>')
    vault.run("add", html, svg, "--tag", hostile, "--folder", hostile, "--type", hostile)
    page = open_app(vault)
    planted = page.locator("body script, body b, iframe, object, embed, [onerror]")
    page.get_by_role("link", name=hostile).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(hostile)
    for item in vault.json("ls"):
        page.locator(f"[data-item='{item['id']}']").click()
        expect(page.get_by_label("Title")).to_have_value(hostile)
        expect(planted).to_have_count(0)
        with page.expect_download() as download:
            button(page, "Download").click()
        assert script in download.value.path().read_text()
        button(page, "Back").click()
    page.get_by_role("searchbox").fill("walrus")
    expect(tiles(page).locator("mark")).to_have_text("walrus")
    expect(planted).to_have_count(0)


def test_the_grid_pages_through_every_item(vault, open_app):
    (vault.path / "many").mkdir()
    for number in range(150):
        vault.write(f"many/{number}.txt", str(number))
    vault.run("add", "many", "--no-read")
    page = open_app(vault)
    grid = page.get_by_role("listbox", name="Items")
    expect(tiles(page).first).to_be_visible()
    seen = set()
    for _ in range(25):
        expect(grid.locator(".tile-awaited")).to_have_count(0)
        seen.update(tiles(page).evaluate_all("all => all.map(tile => tile.dataset.item)"))
        grid.press("PageDown")
    assert seen == {item["id"] for item in vault.json("ls")}


def test_with_100_000_items_the_page_holds_only_those_near_the_screen(vault, open_app):
    asked = []

    def search(route):
        offset, limit = (route.request.post_data_json[key] for key in ("offset", "limit"))
        asked.append(limit)
        numbers = range(offset, min(offset + limit, 100_000))
        items = [{"id": str(number), "kind": "file", "title": f"Item {number}"} for number in numbers]
        route.fulfill(json={"items": items, "total": 100_000, "withheld": 0})

    page = open_app(vault, viewport={"width": 390, "height": 800})
    expect(page.get_by_text("Your library is empty")).to_be_visible()
    page.route("**/api/search", search)
    button(page, "Grid").click()
    grid = page.get_by_role("listbox", name="Items")
    expect(tile(page, "Item 0")).to_be_in_viewport()
    grid.evaluate("grid => { grid.scrollTop = grid.scrollHeight / 2 }")
    expect(tile(page, re.compile(r"Item 500\d\d")).first).to_be_attached()
    grid.press("End")
    expect(tile(page, "Item 99999")).to_be_in_viewport()
    assert tiles(page).count() < 40 and sum(asked) < 500
