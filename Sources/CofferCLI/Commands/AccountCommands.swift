import CofferJSON
import CofferKit

extension Option {
    fileprivate static let cancel = Option("cancel", flag: "Keep the account after all")
}

/// The space's account on a relay.
extension Command {
    static let accountCommands = [accountStatus, accountDelete]

    private static let accountStatus = Command(
        name: "account status", summary: "Show what the relay holds for this space", options: [.relay],
        examples: ["coffer account status"]
    ) { $0.print(try $0.space().account(on: $0.arguments.text(.relay))) }

    private static let accountDelete = Command(
        name: "account delete", summary: "Revoke the links now, and have the relay delete the rest in 7 days",
        details: "Every device is told when it syncs, and any of them can cancel. Nothing on a device is deleted.",
        options: [.cancel, .relay], examples: ["coffer account delete", "coffer account delete --cancel"]
    ) { call in
        let (space, relay) = (try call.space(), call.arguments.text(.relay))
        guard !call.arguments.has(.cancel) else { return call.print(try space.keepAccount(on: relay)) }
        try call.confirm(
            "Revoke all links, and in 7 days delete all of this space at \(space.account(on: relay).location)?")
        return call.print(try space.deleteAccount(on: relay))
    }
}

extension Invocation {
    fileprivate func print(_ account: Account) -> Exit {
        output(JSON(account)) {
            let deletion = account.deletion.map {
                ["Deletion", "on \(Timestamp.text($0)). `coffer account delete --cancel` keeps the account."]
            }
            let rows = [
                ["Relay", "\(account.remote): \(account.location)"],
                ["Used", "\(byteCount(account.used)) of \(byteCount(account.quota))"],
                ["Mail", account.takesMail ? "offered: see `coffer inbox`" : "not offered"],
            ]
            console.printTable(rows + (deletion.map { [$0] } ?? []))
        }
        return .done
    }
}
