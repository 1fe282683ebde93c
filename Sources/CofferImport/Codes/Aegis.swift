import CofferCrypto
import CofferKit
import CofferOTP
import CofferStore
import FoundationEssentials

/// Aegis's vault: JSON whose `db` is plain, or sealed under a master key that each slot wraps.
enum Aegis: JSONCodeFormat {
    static let name = "Aegis"
    static let marks = ["header", "key_params"]
    private static let passwordSlot = 1
    /// Aegis writes at most two: the vault's password, and one for backups.
    private static let mostPasswordSlots = 4

    static func recognises(_ json: JSONValue) -> Bool { json["db"].exists && json["version"].exists }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try CofferError.check(version: json["version"].int, upTo: 1, of: name)
        let database = json["db"].string == nil ? json["db"] : try open(json, password: password)
        try CofferError.check(version: database["version"].int, upTo: 3, of: name)
        let groups = database["groups"].names(by: "uuid")
        return try database["entries"].entries(of: name).map { item in
            CodeRecord(issuer: item["issuer"].text, account: item["name"].text, exact: item["coffer"].exists) {
                let info = item["info"]
                var entry = try CodeEntry(
                    secret: info["secret"], kind: item["type"], algorithm: info["algo"], numbers: info)
                entry.groups = item["groups"].array?.compactMap { groups[$0.text.lowercased()] } ?? [item["group"].text]
                entry.note = item["note"].text
                entry.isPinned = item["favorite"].bool == true
                entry.isTrashed = item["coffer"]["trashed"].bool == true
                return entry
            }
        }
    }

    private static func open(_ json: JSONValue, password: AskPassword) throws -> JSONValue {
        let database = try message(json["db"].base64, json["header"]["params"])
        let slots = json["header"]["slots"].elements.filter { $0["type"].int == passwordSlot }
        guard slots.count <= mostPasswordSlots else { throw ForeignKDF.Failure.tooCostly }
        guard !slots.isEmpty else { throw CofferError(.damaged, "this Aegis vault has no slot that a password opens.") }
        let wrapped = try slots.map { slot in
            let function = try ForeignKDF.scrypt(
                n: slot["n"].int ?? 0, r: slot["r"].int ?? 0, p: slot["p"].int ?? 0, salt: hex(slot["salt"]) ?? [])
            return (function, try message(hex(slot["key"]), slot["key_params"]))
        }
        let password = try password()
        for (function, slot) in wrapped {
            guard var master = try password.open(with: function, { slot.open(under: $0) }) else { continue }
            defer { master.wipe() }
            guard let key = SecretKey(copying: master), let plain = database.open(under: key) else {
                throw CofferError.damagedBehindPassword
            }
            return try JSONValue(opened: plain)
        }
        throw CofferError.wrongCodePassword
    }

    private static func message(_ ciphertext: [UInt8]?, _ parameters: JSONValue) throws -> GCMMessage {
        guard let ciphertext, let nonce = hex(parameters["nonce"]), let tag = hex(parameters["tag"]),
            tag.count == AESGCM.tagSize, let message = GCMMessage(nonce: nonce, sealed: ciphertext + tag)
        else { throw CofferError.damagedExport(of: name) }
        return message
    }

    private static func hex(_ json: JSONValue) -> [UInt8]? { [UInt8](hex: json.text.lowercased().utf8) }
}

extension Aegis {
    /// A vault with one password slot, at Aegis's own cost: more would not fit in the memory that Android gives it.
    static func vault(of entries: [CodeEntry], password: SecretBytes) throws -> JSONValue {
        let (master, salt, cost) = (SecretKey.random(), Random.bytes(32), (n: 32_768, r: 8, p: 1))
        var masterBytes = master.bytes.withBytes { Array($0) }
        defer { masterBytes.wipe() }
        let key = try ForeignKDF.scrypt(n: cost.n, r: cost.r, p: cost.p, salt: salt).key(from: password)
        let wrapped = GCMMessage(sealing: masterBytes, under: key)
        let sealed = GCMMessage(sealing: Array(database(of: entries).serialised.utf8), under: master)
        let slot = JSONValue.object([
            "type": JSONValue(whole: passwordSlot), "uuid": newID(), "key": .string(wrapped.ciphertext.hex),
            "key_params": parameters(of: wrapped), "n": JSONValue(whole: cost.n), "r": JSONValue(whole: cost.r),
            "p": JSONValue(whole: cost.p), "salt": .string(salt.hex), "repaired": .bool(true),
            "is_backup": .bool(false),
        ])
        return .object([
            "version": JSONValue(whole: 1), "db": .string(LooseBase64.encode(sealed.ciphertext)),
            "header": .object(["slots": .array([slot]), "params": parameters(of: sealed)]),
        ])
    }

    private static func database(of entries: [CodeEntry]) -> JSONValue {
        let ids = Dictionary(uniqueKeysWithValues: Set(entries.flatMap(\.groups)).map { ($0, newID()) })
        let groups = ids.sorted { $0.key < $1.key }.map {
            JSONValue.object(["uuid": $0.value, "name": .string($0.key)])
        }
        return .object([
            "version": JSONValue(whole: 3), "entries": .array(entries.map { item(for: $0, groups: ids) }),
            "groups": .array(groups),
        ])
    }

    private static func item(for entry: CodeEntry, groups: [String: JSONValue]) -> JSONValue {
        let settings = entry.settings
        let info = JSONValue.object([
            "secret": .string(entry.secret.base32), "algo": .string(settings.algorithm.rawValue),
            "digits": JSONValue(whole: settings.digits),
            settings.period == nil ? "counter" : "period": JSONValue(whole: settings.period ?? entry.counter),
        ])
        var item: [String: JSONValue] = [
            "type": .string(settings.kind.rawValue), "uuid": newID(), "name": .string(entry.account),
            "issuer": .string(entry.issuer), "note": .string(entry.note), "favorite": .bool(entry.isPinned),
            "icon": .null, "info": info, "groups": .array(entry.groups.compactMap { groups[$0] }),
        ]
        // Aegis has no trash, and passes over keys that it does not know. This one also says that the names are exact.
        if entry.isTrashed || entry.account.utf8.starts(with: "\(entry.issuer):".utf8) {
            item["coffer"] = .object(["trashed": .bool(entry.isTrashed)])
        }
        return .object(item)
    }

    private static func parameters(of message: GCMMessage) -> JSONValue {
        .object(["nonce": .string(message.nonce.hex), "tag": .string(message.tag.hex)])
    }

    private static func newID() -> JSONValue { .string(UUID().uuidString.lowercased()) }
}
