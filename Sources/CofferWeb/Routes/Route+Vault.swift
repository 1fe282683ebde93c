import CofferJSON
import CofferKit
import CofferSync

/// Making the vault, and the ways into it.
extension Route {
    static let vault: [Route] = [
        get("state") { call in
            guard let open = try? call.open() else {
                return ["state": JSON(try call.vault.exists() ? "locked" : "absent")]
            }
            let pulse = try open.space.pulse()
            return [
                "state": JSON("open"), "unlock": JSON(open.name), "version": JSON(pulse.version),
                "mode": JSON(pulse.mode.description), "revealed": JSON(pulse.revealed),
                "reading": JSON(open.unreadUploads),
                "notices": JSON(open.takeNotices()),
            ]
        },
        act("activity") { _ in },
        post("phrase") { _ in ["phrase": JSON(RecoveryPhrase.random().words.joined(separator: " "))] },
        act("vault") { try $0.desk.open($0.vault.create(phrase: $0.phrase(), passphrase: $0.given.passphrase())) },
        act("unlock") { try $0.desk.open($0.vault.unlock($0.given.passphrase())) },
        act("lock") { try $0.desk.lock() },
        post("recover") { call in
            let (phrase, passphrase) = (try call.phrase(), try call.given.passphrase())
            guard let source = try call.remote("from") else {
                let isNew = try call.given.flag("new_device_key") ?? false
                let open = try call.desk.open(
                    call.vault.recover(phrase: phrase, newPassphrase: passphrase, newDeviceKey: isNew))
                return ["items": JSON(try open.space.status().items)]
            }
            let space = try call.vault.recover(
                phrase: phrase, from: source, newPassphrase: passphrase, monitor: call.desk.monitor)
            let report = try space.receive(monitor: call.desk.monitor)
            try call.desk.open(space)
            return JSON(report, adding: [("items", JSON(try space.status().items))])
        },
        post("join") { call in
            let (vault, passphrase, identity) = (call.vault, try call.given.passphrase(), DeviceIdentity.random())
            try vault.requireRoomForNewVault()
            let name = try call.given.text("name").flatMap { $0.isEmpty ? nil : try Setting.deviceName.checked($0) }
            let newcomer = PairingNewcomer(
                try PairingCode(typed: call.given.requiredText("code")), as: identity,
                named: name ?? vault.surroundings.hostName(), in: vault, monitor: call.desk.monitor)
            func accept(_ invitation: Invitation) throws -> SyncReport {
                let space = try vault.join(invitation, as: identity, passphrase: passphrase, monitor: call.desk.monitor)
                let report = try space.sync(monitor: call.desk.monitor)
                try call.desk.open(space)
                return report
            }
            guard let source = try call.remote("from") else { return JSON(try newcomer.joinDirectly(accept)) }
            try vault.requireOutside(source)
            return JSON(try accept(newcomer.join(through: [source])))
        },
        act("confirm") { call in
            if let folder = try call.given.text("folder") {
                try call.space().confirm(password: call.given.passphrase("password"), ofFolder: folder)
            } else if try call.given.flag("pam") == true {
                guard try call.space().confirmByPAM() else { throw CofferError(.notFound, "no PAM service is set.") }
            } else {
                try call.open().confirm(call.given.passphrase())
            }
        },
        get("status") { call in
            let space = try call.space()
            return try JSON(
                space.status(), space.syncStatus(), devices: space.devices(), mode: space.mode(), of: call.vault,
                adding: [("device_key", JSON(call.vault.deviceKeyPlace().name))])
        },
        post("verify") { JSON(try $0.space().verify(monitor: $0.monitor())) },
        get("settings", settings),
        post("settings") { call in
            try call.space().set(call.given.requiredText("name"), to: call.given.text("value"))
            return try settings(call)
        },
    ]

    private static func settings(_ call: Call) throws -> JSON {
        let values = try call.space().settings()
        return JSON(Setting.all) {
            [
                "name": JSON($0.name), "value": JSON(values[$0.name]), "standard": JSON($0.standard),
                "summary": JSON($0.summary),
            ]
        }
    }
}
