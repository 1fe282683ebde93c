import CofferJSON
import CofferKit
import CofferSync

/// Remotes and devices.
extension Route {
    static let syncing: [Route] = [
        post("sync") { JSON(try $0.space().sync(monitor: $0.monitor())) },
        post("remotes") { call in
            let remote = try call.given.required("location", call.remote("location"))
            try call.space().addRemote(
                call.given.requiredText("name"), location: remote.location, credentials: remote.credentials,
                isBackup: call.given.flag("backup") ?? false,
                invite: call.given.text("invite").flatMap { $0.trimmed.isEmpty ? nil : $0 })
            return ["needs": JSON(remote.needs)]
        },
        act("remotes/remove") {
            _ = try $0.space().removeRemote($0.given.requiredText("name"), erasing: false, monitor: $0.monitor())
        },
        get("pairing") { try $0.open().pairing.value?.json ?? ["state": JSON("off")] },
        post("pairing") { call in
            let (open, (space, phrase)) = (try call.open(), try call.vault.unlockWithPhrase(call.ownPassphrase()))
            open.pairing.value?.isStopped.value = true
            let pairing = try Pairing(space, phrase: phrase, listeningOn: call.desk.listeningAddress, while: open)
            open.pairing.value = pairing
            return pairing.json
        },
        act("pairing/answer") { call in
            guard let pairing = try call.open().pairing.value, pairing.isAsking else {
                throw CofferError(.notFound, "no device is asking to join.")
            }
            pairing.answer.value = try call.given.required("approve", call.given.flag("approve"))
        },
        act("pairing/stop") { call in
            let open = try call.open()
            open.pairing.value?.isStopped.value = true
            open.pairing.value = nil
        },
        post("rotate") { call in
            let (passphrase, phrase) = (try call.ownPassphrase(), try call.phrase())
            let removed = try call.given.text("device").map { try call.space().device(named: $0).id }
            let space = try call.vault.rotate(passphrase, to: phrase, removing: removed)
            // It is done, and the new phrase counts, so whatever fails from here on must not look like a refusal.
            guard let open = try? call.desk.open(space) else { return [:] }
            open.post("The key is changed. Other devices must join again.")
            do {
                return try open.space.remotes().isEmpty ? [:] : JSON(open.space.sync(monitor: open.monitor))
            } catch {
                open.post("The remotes do not have the new key yet: \(CofferError(error))")
                return [:]
            }
        },
    ]
}
