import CofferCrypto
import CofferStore

/// Something to be noted in the audit log. It holds ids and fixed words; anything that a user wrote is only hashed.
struct AuditEvent: Hashable {
    enum Name: String {
        case begin, lost, prune, witness
        case unlock, lock, confirm, recover, passphrase, rotate, repair
        case failedTry = "failed-try"
        case add, open, copy, duplicate, edit, trash, restore, purge
        case export, share, revoke, backup, phrase
        case setting, mark, unmark
        case deviceKey = "device-key"
        case pair, sync, network, account, ai
    }

    private static let itemsPerEntry = 64

    let name: Name
    private let details: [String: String]
    private let hashed: [String: String]
    private let items: [Item.ID]

    init(_ name: Name, _ details: [String: String] = [:], hashing hashed: [String: String] = [:], items: [Item.ID] = [])
    {
        (self.name, self.details, self.hashed, self.items) = (name, details, hashed, items)
    }

    init(_ setting: Setting, changedTo value: String) {
        let isFixedWord = [Setting.mode.name, Setting.audit.name].contains(setting.name)
        self.init(
            .setting, ["name": setting.name].merging(isFixedWord ? ["to": value] : [:]) { $1 },
            hashing: isFixedWord ? [:] : ["to": value])
    }

    /// The ends of its entries' lines. Many items take several.
    func texts(salt: SecretKey) -> [String] {
        let digests = hashed.mapValues { Array(HMAC.tag(for: Array($0.utf8), under: salt).prefix(8)).hex }
        let words = details.merging(digests) { $1 }.sorted { $0.key < $1.key }.map { "\($0)=\($1)" }
        let start = ([name.rawValue] + words).joined(separator: " ")
        guard !items.isEmpty else { return [start] }
        return items.batches(of: Self.itemsPerEntry).map {
            "\(start) items=\($0.map(\.description).joined(separator: ","))"
        }
    }
}

extension State {
    /// Notes an event, which is written before this state's next commit, or else when it is given back.
    func audit(_ event: AuditEvent) { unwrittenEvents.append(event) }

    /// For what one use of an item would repeat, as a video's player does with every range.
    func audit(once event: AuditEvent) {
        if storage.isFirstInAWhile(event) { audit(event) }
    }

    /// Nil while the space is damaged, when nothing is written.
    var auditLog: AuditLog? { health.isDamaged ? nil : record.map { AuditLog(of: $0, in: storage.vault) } }

    /// A log that cannot be written, as on a full or read-only disk, must not keep a user from their items.
    func writeAuditEvents() {
        guard !unwrittenEvents.isEmpty else { return }
        defer { unwrittenEvents = [] }
        do {
            let isOn = try DeviceRules(of: keys, in: storage.vault).audits
            try auditLog?.append(unwrittenEvents.filter { isOn || $0.name == .setting }, warn: storage.notices.post)
        } catch {
            storage.notices.post("Warning: the audit log is not being written: \(CofferError(error))")
        }
    }
}

extension Space {
    /// Notes in the audit log that something of these items went to the clipboard.
    public func noteCopy(of ids: [Item.ID]) throws { try withState { $0.audit(AuditEvent(.copy, items: ids)) } }
}
