"""The timeline, albums, the lightbox and video."""

import subprocess

from playwright.sync_api import expect
from steps import button, field, give_passphrase_again, visit

SEEK = """video => new Promise((resolve) => {
    video.onseeked = () => resolve(video.currentTime);
    video.currentTime = 110;
})"""


def film(vault, name, source, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *options, vault.path / name], check=True)
    return name


def test_the_timeline_has_months_a_lightbox_and_albums(vault, open_app):
    for colour, day in (("red", "2023-03-05"), ("blue", "2024-07-09")):
        film(vault, f"{colour}.mp4", f"color={colour}:d=0.2", "-metadata", f"creation_time={day}T12:00:00Z")
    vault.run("add", "red.mp4", "blue.mp4", film(vault, "green.jpg", "color=green", "-frames:v", "1"))
    page = open_app(vault)
    page.get_by_role("link", name="Photos").click()
    grid = page.get_by_role("listbox", name="Photos")
    expect(grid.get_by_role("heading")).to_contain_text(["July 2024", "March 2023"])

    grid.get_by_role("option", name="green").click()
    viewer = page.get_by_role("dialog", name="Photo viewer")
    expect(viewer.get_by_role("img", name="green")).to_have_js_property("naturalWidth", 320)
    page.keyboard.press("ArrowRight")
    expect(viewer.get_by_role("heading")).to_have_text("blue")
    page.keyboard.press("Escape")

    grid.press("Space")
    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Add to an album").click()
    page.get_by_role("dialog").get_by_label("Album", exact=True).fill("Sea")
    page.keyboard.press("Enter")
    page.get_by_role("group", name="Albums").get_by_role("button", name="Sea").click()
    expect(grid.get_by_role("option")).to_have_count(1)
    expect(grid.get_by_role("option", name="blue")).to_be_visible()


def test_a_photo_leaves_the_screen_when_a_command_protects_it(vault, open_app):
    vault.run("add", *(film(vault, f"{name}.jpg", f"color={name}", "-frames:v", "1") for name in ("green", "red")))
    page = open_app(vault)
    for name, view in (("green", "Photos"), ("red", "Library")):
        page.get_by_role("link", name=view).click()
        page.get_by_role("listbox", name="Photos" if view == "Photos" else None).get_by_role(
            "option", name=name
        ).click()
        expect(page.get_by_role("img", name=name)).to_be_visible()
        vault.run("mark", name)
        expect(page.get_by_role("img", name=name)).to_have_count(0)


def test_the_lightbox_closes_on_time_while_another_folder_stays_open(vault, open_app):
    vault.run("add", film(vault, "green.jpg", "color=green", "-frames:v", "1"))
    vault.run("add", film(vault, "red.jpg", "color=red", "-frames:v", "1"), "--folder", "Own")
    vault.run("mark", "green")
    password = vault.write("own", "the folder's own")
    vault.run("mark", "--folder", "Own", "--password-file", password, "--passphrase-file", vault.passphrase_file)
    vault.run("config", "set", "protect.time", "25s")
    page = open_app(vault)
    visit(page, "Photos")
    expect(page.get_by_text("2 protected items were left out")).to_be_visible()
    button(page, "Include").click()
    give_passphrase_again(page, vault.passphrase)
    visit(page, "Library")
    page.wait_for_timeout(10000)
    page.get_by_role("option", name="red").click()
    field(page, "Password").fill("the folder's own")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    visit(page, "Photos")
    viewer = page.get_by_role("dialog", name="Photo viewer")
    page.get_by_role("option", name="green").click()
    expect(viewer.get_by_role("img", name="green")).to_be_visible()
    expect(viewer).to_be_hidden()
    page.get_by_role("option", name="red").click()
    expect(viewer.get_by_role("img", name="red")).to_be_visible()


def test_a_video_seeks_by_asking_for_a_later_range(vault, open_app):
    noise = "color=gray:s=320x240:r=5:d=120,noise=alls=100:allf=t"
    options = ("-c:v", "libx264", "-preset", "ultrafast", "-g", "5", "-movflags", "faststart")
    vault.run("add", film(vault, "long.mp4", noise, *options))
    size = (vault.path / "long.mp4").stat().st_size
    page = open_app(vault)

    def is_far_in(response):
        return response.status == 206 and int(response.headers["content-range"].split()[1].split("-")[0]) > size * 0.8

    with page.expect_response(is_far_in):
        page.locator("[data-item]").click()
        video = page.locator("video")
        expect(video).to_have_js_property("duration", 120)
        assert video.evaluate(SEEK) == 110
