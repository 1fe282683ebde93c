import CofferJSON
import CofferKit
import CofferSync

/// Passphrases, recovery, hidden spaces, marked folders and the audit log.
extension Route {
    static let protecting: [Route] = [
        act("passphrase") { try $0.vault.changePassphrase(from: $0.ownPassphrase(), to: $0.given.passphrase("new")) },
        post("recovery/sheet") { call in
            let (space, phrase) = try call.vault.unlockWithPhrase(call.ownPassphrase())
            let remotes = JSON(try space.remotes().filter { !$0.isPeer }) { JSON($0, needs: $0.needs) }
            return ["phrase": JSON(phrase.words.joined(separator: " ")), "remotes": remotes]
        },
        post("recovery/shares") { call in
            let numbers = try ["threshold", "count"].map { try call.given.required($0, call.given.count($0)) }
            try RecoveryShare.requireAllowed(threshold: numbers[0], count: numbers[1])
            let shares = try call.vault.unlockWithPhrase(call.ownPassphrase()).phrase.split(
                threshold: numbers[0], count: numbers[1])
            let texts = shares.map { $0.words.joined(separator: " ") }
            return ["shares": JSON(texts) { ["words": JSON($0), "image": JSON(call.vault.dataURL(ofQR: $0))] }]
        },
        act("spaces") { _ = try $0.space().createSpace(phrase: $0.phrase(), passphrase: $0.given.passphrase()) },
        post("spaces/erase") { call in
            let unsynced = try call.space().unsyncedItems() + call.space().waitingDrops()
            if try call.given.flag("preview") != true { try call.space().erase() }
            return ["unsynced": JSON(unsynced)]
        },
        post("duress/set") { call in
            try call.vault.setDuress(call.ownPassphrase(), to: call.given.passphrase("duress"))
            return ["duress": JSON(true)]
        },
        post("duress/test") {
            ["duress": JSON(try $0.vault.testDuress($0.ownPassphrase(), candidate: $0.given.passphrase("duress")))]
        },
        post("duress/remove") { call in
            try call.vault.removeDuress(call.ownPassphrase())
            return ["duress": JSON(false)]
        },
        act("filler") { call in
            guard let bytes = Setting.bytes(in: try call.given.requiredText("size").trimmed) else {
                throw CofferError(.invalid, "a size is such as 200MB or 2GB.")
            }
            try call.space().addFiller(bytes: bytes, monitor: call.monitor())
        },
        act("device-key") { call in
            let place = try call.given.choice(
                "place", among: ["file": DeviceKeyPlace.file, "keyring": .keyring, "tpm": .tpm()])
            try call.space().moveDeviceKey(to: call.given.required("place", place))
        },
        get("folders/marks") { JSON(markedFolders: try $0.space().markedFolders()) },
        act("folders/mark") { call in
            let (space, folder) = (try call.space(), try call.given.requiredText("folder"))
            guard try call.given.text("mark") == "password" else {
                return try space.mark(folder: folder, as: call.mark())
            }
            try space.setPassword(call.given.passphrase("password"), ofFolder: folder)
        },
        act("folders/unmark") { call in
            let (space, folder) = (try call.space(), try call.given.requiredText("folder"))
            try call.given.text("mark") == "password"
                ? space.removePassword(ofFolder: folder) : space.unmark(folder: folder, call.mark())
        },
        get("audit") { call in
            let entries = try call.space().auditEntries(last: call.given.count("limit") ?? 200)
            return ["entries": JSON(entries.reversed(), JSON.init), "report": JSON(try call.space().verifyAudit())]
        },
        post("audit/export") { JSON(try $0.space().exportAudit(to: $0.path("to"))) },
    ]
}
