import CofferKit

extension JSON {
    package init(_ account: Account) {
        self = [
            "remote": JSON(account.remote), "location": JSON(account.location), "used": JSON(account.used),
            "quota": JSON(account.quota), "deletion": JSON(account.deletion.map(Timestamp.text)),
            "takes_mail": JSON(account.takesMail),
        ]
    }

    package init(_ link: Link, adding extra: [(String, JSON)] = []) {
        let members: [(String, JSON)] = [
            ("id", JSON(link.id)), ("expires", JSON(Timestamp.text(link.expires))), ("opens", JSON(link.opens)),
            ("limit", JSON(link.limit)), ("locked", JSON(link.isLocked)), ("size", JSON(link.size)),
            ("items", JSON(link.items)),
        ]
        self = .object(members + extra)
    }

    package init(_ new: NewLink) {
        self.init(new.link, adding: [("url", JSON(new.url)), ("not_cleaned", JSON(new.files.flatMap(\.notCleaned)))])
    }

    package init(_ inbox: Inbox) {
        self = [
            "on": JSON(inbox.address != nil), "address": JSON(inbox.address), "policy": JSON(inbox.policy.description),
            "senders": JSON(inbox.senders), "waiting": JSON(inbox.waiting), "held": JSON(inbox.held),
            "discarded": JSON(inbox.discarded),
        ]
    }

    package init(_ mail: HeldMail) {
        self = [
            "id": JSON(mail.id), "from": JSON(mail.sender), "subject": JSON(mail.subject),
            "received": JSON(Timestamp.text(mail.received)), "verified": JSON(mail.isVerified), "size": JSON(mail.size),
        ]
    }

    init(_ delivery: Delivery) {
        self = [
            "verified": JSON(delivery.isVerified), "dropped": JSON(delivery.dropped),
            "archives": JSON(delivery.archives),
        ]
    }
}
