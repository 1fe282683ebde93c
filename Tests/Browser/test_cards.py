"""Cards."""

from playwright.sync_api import expect
from steps import button, field, give_passphrase_again, scanned, visit


def test_a_card_is_masked_until_the_passphrase_shows_it_with_its_barcode(vault, open_app):
    page = open_app(vault, color_scheme="dark")
    visit(page, "Cards")
    page.screenshot(path=vault.path / "front.png")
    button(page, "Add card").click()
    for label, value in {"Name": "Library", "Number": "4006381333931", "PIN": "pin-8642", "Holder": "Ann Lee"}.items():
        field(page, label).fill(value)
    field(page, "Barcode").select_option(label="EAN-13")
    field(page, "Photo of the front").set_input_files(vault.path / "front.png")
    button(page, "Save").click()
    card = page.get_by_role("list", name="Cards").get_by_role("button")
    expect(card).to_contain_text("•••• 3931")
    assert "4006381333931" not in page.content()

    card.click()
    give_passphrase_again(page, vault.passphrase)
    expect(page.get_by_text("4006381333931")).to_be_visible()
    expect(page.get_by_alt_text("Front of the card")).to_have_js_property("naturalWidth", page.viewport_size["width"])
    assert scanned(page.get_by_alt_text("Barcode"), vault.path / "barcode.png") == "4006381333931"
    assert "pin-8642" not in page.content()
    button(page, "Show PIN").click()
    expect(page.get_by_text("pin-8642")).to_be_visible()

    button(page, "Edit").click()
    field(page, "PIN").fill("")
    field(page, "Holder").fill("Ben Lee")
    button(page, "Save").click()
    expect(page.get_by_text("Ben Lee")).to_be_visible()
    stored = vault.json("card", "show", "Library", "--passphrase-file", vault.passphrase_file)
    assert (stored["secrets"], stored["barcode"]["format"]) == ({"number": "4006381333931"}, "ean13")
