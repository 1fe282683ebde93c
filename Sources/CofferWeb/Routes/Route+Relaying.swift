import CofferJSON
import CofferKit

/// The account, links and inbox on a relay.
extension Route {
    static let relaying: [Route] = [
        get("account") { JSON(try $0.space().account(on: $0.relay())) },
        post("account/delete") { JSON(try $0.space().deleteAccount(on: $0.relay())) },
        post("account/keep") { JSON(try $0.space().keepAccount(on: $0.relay())) },
        get("links") { JSON(try $0.space().links(on: $0.relay())) { JSON($0) } },
        post("links", limit: large) { call in
            var options = LinkOptions(seconds: try call.life())
            (options.limit, options.strip, options.relay) = (
                try call.given.count("limit"), try call.stripping(), try call.relay()
            )
            options.passphrase = try call.given.text("password").flatMap { $0.isEmpty ? nil : Passphrase($0) }
            return JSON(try call.space().createLink(to: call.items(), options: options, monitor: call.monitor()))
        },
        post("links/renew") {
            JSON(try $0.space().renewLink($0.given.requiredText("id"), seconds: $0.life(), on: $0.relay()))
        },
        act("links/revoke") { try $0.space().revokeLink($0.given.requiredText("id"), on: $0.relay()) },
        get("inbox") { JSON(try $0.space().inbox(on: $0.relay())) },
        post("inbox") { call in
            var change = InboxChange()
            (change.isOn, change.renewsAddress) = (
                try call.given.flag("on"), try call.given.flag("new_address") ?? false
            )
            change.policy = try call.given.choice(
                "policy", among: Dictionary(uniqueKeysWithValues: Inbox.Policy.all.map { ($0.description, $0) }))
            (change.addedSenders, change.removedSenders) = (
                try call.given.texts("add") ?? [], try call.given.texts("remove") ?? []
            )
            return JSON(try call.space().changeInbox(change, on: call.relay(), monitor: call.monitor()))
        },
        get("inbox/held") { JSON(try $0.space().heldMail(on: $0.relay(), monitor: $0.monitor())) { JSON($0) } },
        post("inbox/accept") {
            JSON(try $0.space().acceptMail($0.given.requiredText("id"), on: $0.relay(), monitor: $0.monitor()))
        },
        act("inbox/discard") { try $0.space().discardMail($0.given.requiredText("id"), on: $0.relay()) },
    ]
}

extension Call {
    fileprivate func relay() throws -> String? { try given.text("remote") }

    fileprivate func life() throws -> Int {
        guard let seconds = Setting.seconds(in: try given.requiredText("expires")) else {
            throw CofferError(.invalid, "\"expires\" is a length of time, such as 1h or 7d.")
        }
        return seconds
    }
}
