"""The page viewer, details, the PDF tools and scans."""

import subprocess

import pytest
from playwright.sync_api import expect
from steps import button

CAMERA = """() => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 300 });
    const pen = canvas.getContext('2d');
    setInterval(() => {
        pen.fillStyle = '#333';
        pen.fillRect(0, 0, 400, 300);
        pen.fillStyle = '#fff';
        pen.fillRect(100, 30, 180, 240);
    }, 100);
    window.camera = canvas.captureStream();
    navigator.mediaDevices.getUserMedia = async () => window.camera;
}"""


@pytest.fixture
def policy(vault):
    """A vault that holds a PDF of three pages."""
    subprocess.run([vault.programs / "coffer-samples", vault.path / "samples"], check=True)
    vault.run("add", "samples/house/insurance-policy.pdf", "--title", "Policy")
    return vault


def use_tool(page, name):
    button(page, "Tools").click()
    page.get_by_role("menuitem", name=name).click()
    return page.get_by_role("dialog")


def made(page, vault, before):
    """Waits for a tool to show its one new item, and gives that."""
    expect(page.get_by_role("dialog")).to_have_count(0)
    (new,) = {item["id"] for item in vault.json("ls")} - {item["id"] for item in before}
    item = vault.json("show", new)
    expect(page.get_by_label("Title")).to_have_value(item["title"])
    return item


def test_a_hit_is_marked_on_its_page_and_details_are_saved(policy, open_app):
    page = open_app(policy)
    page.get_by_role("searchbox").fill("burglary")
    page.locator("[data-item]").filter(has_text="Page 3").click()
    third = page.get_by_role("group", name="Page 3")
    expect(third.locator("mark")).to_contain_text("burglary")
    expect(third.locator("mark")).to_be_in_viewport()
    words = third.evaluate("page => { getSelection().selectAllChildren(page); return String(getSelection()) }")
    assert "crime reference number" in words

    page.get_by_label("Title").fill("Home insurance")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Home insurance")
    page.get_by_label("Correspondent").fill("Quillhaven")
    page.get_by_label("Tags").fill("house")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Remove the tag house")).to_be_visible()
    item = policy.json("show", "Home insurance")
    assert (item["correspondent"], item["tags"]) == ("Quillhaven", ["house"])


def test_pages_are_arranged_and_an_area_is_redacted(policy, open_app):
    page = open_app(policy)
    before = policy.json("ls")
    page.locator("[data-item]").click()
    dialog = use_tool(page, "Arrange pages")
    button(dialog.get_by_role("listitem", name="Page 1"), "Leave out").click()
    button(dialog.get_by_role("listitem", name="Page 3"), "Earlier").click()
    button(dialog, "Save a copy").click()
    first, second = made(page, policy, before)["text"].strip("\f").split("\f")
    assert "How to claim" in first and "What is covered" in second

    before = policy.json("ls")
    sheet = page.get_by_role("group", name="Page 1")
    word, whole = sheet.get_by_text("burglary").bounding_box(), sheet.bounding_box()
    dialog = use_tool(page, "Redact")
    picture = dialog.get_by_role("img", name="Page 1").bounding_box()
    scale = picture["width"] / whole["width"]
    left, top = (picture[axis] + (word[axis] - whole[axis]) * scale for axis in "xy")
    page.mouse.move(left - 1, top - 1)
    page.mouse.down()
    page.mouse.move(left + word["width"] * scale + 1, top + word["height"] * scale + 1)
    page.mouse.up()
    button(dialog, "Redact a copy").click()
    text = made(page, policy, before)["text"]
    assert "burglary" not in text and "reference" in text


def test_a_pdf_with_a_password_says_how_to_read_it(policy, open_app):
    command = ["qpdf", "--encrypt", "sesame", "owner", "256", "--", "samples/house/insurance-policy.pdf", "sealed.pdf"]
    subprocess.run(command, cwd=policy.path, check=True)
    policy.run("add", "sealed.pdf", "--title", "Sealed")
    page = open_app(policy)
    page.get_by_role("option", name="Sealed").click()
    expect(page.get_by_text("This PDF has a password")).to_be_visible()
    button(use_tool(page, "Make a searchable PDF"), "Make it").click()
    page.get_by_label("File’s password").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Page 1").locator("img")).to_be_visible()


def test_a_camera_picture_becomes_a_scan_with_corners_moved_by_hand(vault, open_app):
    page = open_app(vault)
    page.evaluate(CAMERA)
    button(page, "Scan with the camera").click()
    button(page, "Take a picture").click()
    button(page, "Continue").click()
    dialog = page.get_by_role("dialog", name="Make a scan")
    corner = dialog.get_by_role("group", name="Top left corner")
    expect(corner).to_be_visible()
    assert page.evaluate("camera.getTracks()[0].readyState") == "ended"
    button(dialog, "Whole picture").click()
    for _ in range(5):
        corner.press("ArrowRight")
    dialog.get_by_role("group", name="Bottom right corner").hover()
    picture = dialog.get_by_role("img").bounding_box()
    page.mouse.down()
    page.mouse.move(picture["x"] + picture["width"] * 0.75, picture["y"] + picture["height"] * 0.9)
    page.mouse.up()
    dialog.get_by_label("Filter").select_option("Grey")
    dialog.get_by_label("Title").fill("Lease")
    with page.expect_request("**/api/scan") as request, page.expect_response("**/api/items/trash"):
        button(dialog, "Make the PDF").click()
    sent = request.value.post_data_json
    assert sent["filter"] == "grey"
    assert sum(sent["pages"][0]["corners"], []) == pytest.approx([20, 0, 400, 0, 300, 270, 0, 300], abs=2)
    expect(page.get_by_role("button", name="Download scan-1.jpg")).to_be_visible()
    assert [(item["title"], item["media_type"]) for item in vault.json("ls")] == [("Lease", "application/pdf")]


def test_the_panic_key_keeps_a_detail_that_was_being_typed(vault, open_app):
    vault.run("add", vault.write("letter.txt", "Dear Ada"))
    page = open_app(vault)
    page.locator("[data-item]").click()
    page.get_by_label("Correspondent").fill("Ada")
    page.keyboard.press("Control+Shift+L")
    expect(page.get_by_role("button", name="Unlock")).to_be_visible()
    assert vault.json("show", "letter", "--passphrase-file", vault.passphrase_file)["correspondent"] == "Ada"
