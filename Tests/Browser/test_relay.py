"""Links, the inbox and the account in the app, against a real relay."""

from email.message import EmailMessage

from playwright.sync_api import expect
from steps import button, field, give_passphrase_again, heading, visit, visit_settings


def message(sender, subject, *attachments):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, subject
    mail.set_content("See what is attached.")
    for name, content in attachments:
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return mail


def add_relay(page, relay):
    visit_settings(page, "Links and inbox")
    expect(heading(page, "No relay yet")).to_be_visible()
    button(page, "Go to the places").click()
    button(page, "Add a place").click()
    field(page.get_by_role("dialog"), "Name").fill("home")
    field(page, "Location").fill(relay.origin)
    field(page, "Invite").fill(relay.invite())
    button(page, "Add").click()
    expect(page.get_by_text("Synced.", exact=True)).to_be_visible()


def share_and_revoke(page, vault, open_url):
    visit(page, "Library")
    page.get_by_role("option", name="lease").click()
    button(page, "More actions").click()
    page.get_by_role("menuitem", name="Share a link").click()
    field(page, "Expires after").select_option("1h")
    field(page, "Limit on opens").fill("3")
    button(page, "Make the link").click()
    button(page, "Copy the link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    viewer = open_url(page.evaluate("navigator.clipboard.readText()"))
    button(page, "Done").click()
    button(viewer, "Open").click()
    expect(viewer.locator("pre")).to_have_text("Twelve months")

    visit_settings(page, "Links and inbox")
    links = page.get_by_role("region", name="Links")
    expect(links).to_contain_text("lease")
    expect(links).to_contain_text("1 of 3 opens used")
    (before,) = vault.json("link", "ls")
    button(links, "Renew").click()
    button(page.get_by_role("dialog"), "Renew").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert vault.json("link", "ls")[0]["expires"] > before["expires"]
    button(links, "Revoke").click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(links).to_contain_text("No links")
    assert vault.json("link", "ls") == []


def take_mail(page, vault, relay):
    field(page, "Take mail").click()
    first = page.locator(".inbox-address").inner_text()
    button(page, "New address").click()
    button(page, "Change it").click()
    expect(page.locator(".inbox-address")).not_to_have_text(first)
    field(page, "Mail from anyone else").select_option("hold")
    button(page, "Approve a sender").click()
    field(page, "Sender").fill("@bank.example")
    page.keyboard.press("Enter")
    expect(button(page, "Remove @bank.example")).to_be_visible()
    address = vault.json("inbox", "address")["address"]
    expect(page.locator(".inbox-address")).to_have_text(address)

    statement = message("post@bank.example", "Statement")
    statement["Authentication-Results"] = f"{relay.authserv_id}; dmarc=pass header.from=bank.example"
    empty_zip = b"PK\5\6" + bytes(18)
    quote = message("sam@roofs.example", "Quote", ("setup.exe", b"MZ"), ("plans.zip", empty_zip))
    relay.deliver(address, statement, quote, message("win@spam.example", "<b>Prize</b>"))
    button(page, "Sync and devices").click()
    button(page, "Sync now").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 messages held")
    button(page, "Close").click()
    button(page, "Links and inbox").click()
    held = page.get_by_role("region", name="Held mail")
    button(held.locator(".settings-row", has_text="<b>Prize</b>"), "Discard").click()
    button(page.get_by_role("dialog"), "Discard").click()
    expect(button(held, "Accept")).to_have_count(1)
    button(held, "Accept").click()
    expect(held).to_be_hidden()

    visit(page, "Library")
    for title, mark in [("Statement", "Verified sender"), ("Quote", "Unverified sender")]:
        expect(field(page.get_by_role("option", name=title), mark)).to_be_visible()
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(3)
    page.get_by_role("option", name="Quote").click()
    for text in ("Unverified sender.", "Dropped as unsafe: setup.exe", "not checked inside: plans.zip"):
        expect(field(page, "Details")).to_contain_text(text)


def delete_and_keep(page, vault):
    visit_settings(page, "Links and inbox")
    button(page.get_by_role("region", name="Account"), "Delete").click()
    button(page, "Delete the account").click()
    give_passphrase_again(page, vault.passphrase)
    notice = page.get_by_role("alert").filter(has_text="will be deleted")
    expect(notice).to_be_visible()
    assert vault.json("account", "status")["deletion"]
    visit(page, "Notes")
    page.reload()
    button(notice, "Keep the account").click()
    expect(notice).to_be_hidden()
    assert vault.json("account", "status")["deletion"] is None


def test_a_relay_is_added_and_used_for_a_link_and_for_mail_and_its_account_is_kept(relay, vault, open_app, open_url):
    vault.run("add", vault.write("lease.txt", "Twelve months"))
    page = open_app(vault)
    add_relay(page, relay)
    share_and_revoke(page, vault, open_url)
    take_mail(page, vault, relay)
    delete_and_keep(page, vault)
