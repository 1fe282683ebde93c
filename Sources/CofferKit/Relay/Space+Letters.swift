import CofferCrypto
import CofferRelayMessages
import CofferStore
import FoundationEssentials

/// A message that waits on a relay for the user to accept or discard it.
public struct HeldMail: Sendable, Identifiable {
    /// 32 hex digits.
    public let id: String
    /// Empty unless it names exactly one.
    public let sender: String
    /// On one line.
    public let subject: String
    /// When the relay got it.
    public let received: Date
    /// Whether the operator's mail server vouched for the sender's domain.
    public let isVerified: Bool
    /// Its size in bytes.
    public let size: Int
}

extension Space {
    /// The held mail, the oldest first. One that cannot be opened is left out, with a notice.
    public func heldMail(on relay: String? = nil, monitor: Monitor = Monitor()) throws -> [HeldMail] {
        try withRelay(named: relay, to: "inbox", monitor: monitor) { remote, relay in
            let identities = try inboxIdentities()
            return try relay.letters().filter { try $0.held && !hasEverHeld(Item.ID(ofLetter: $0.id)) }.compactMap {
                entry in
                do {
                    guard let cover = try Letter(entry.id, from: relay, identities: identities)?.cover else {
                        return nil
                    }
                    return HeldMail(
                        id: entry.id, sender: UnpackedMail.line(cover.sender),
                        subject: UnpackedMail.line(cover.subject),
                        received: Date(timeIntervalSince1970: Double(cover.received)), isVerified: cover.verified,
                        size: cover.size)
                } catch let error as CofferError where error.code == .damaged {
                    notify("Warning: \(remote.name): \(error)")
                    return nil
                }
            }
        }
    }

    /// Files a held message. The next sync takes it off the relay.
    ///
    /// - Parameter id: Its id, or the start of that.
    public func acceptMail(_ id: String, on relay: String? = nil, monitor: Monitor = Monitor()) throws -> AddReport {
        try withRelay(named: relay, to: "inbox", monitor: monitor) { _, relay in
            try file([relay.letterID(beginning: id)], from: relay, monitor: monitor)
        }
    }

    /// Deletes a message from the relay, unread.
    ///
    /// - Parameter id: Its id, or the start of that.
    public func discardMail(_ id: String, on relay: String? = nil) throws {
        try withRelay(named: relay, to: "inbox") { try $1.delete(letter: $1.letterID(beginning: id)) }
    }

    /// Files the mail that a sync found, and syncs again, which sends the items and only then deletes the letters.
    func fileMail(after first: SyncReport, options: SyncOptions, monitor: Monitor) throws -> SyncReport {
        var (report, options) = (first, options)
        for name in first.withMail where !report.wasCancelled {
            do {
                let filed = try withRelay(named: name, to: "inbox", monitor: monitor) { _, relay in
                    try file(relay.letters().filter { !$0.held }.map(\.id), from: relay, monitor: monitor)
                }
                report.mail += filed.added.count
                report.warnings += filed.skipped.map { "\(name): \($0.reason)" }
                report.wasCancelled = filed.wasCancelled
            } catch let error as CofferError {
                report.wasCancelled = error.code == .cancelled
                if !report.wasCancelled { report.warnings.append("\(name): its mail was not filed: \(error)") }
            }
        }
        guard report.mail > 0, !report.wasCancelled else { return report }
        options.refills = false
        var second = try SyncRun(storage, options: options, monitor: monitor).perform()
        (second.sent, second.received) = (report.sent + second.sent, report.received + second.received)
        (second.mail, second.evicted) = (report.mail, report.evicted + second.evicted)
        second.warnings = report.warnings + second.warnings.filter { !report.warnings.contains($0) }
        second.foundDamage = second.foundDamage || report.foundDamage
        return second
    }

    /// Mail is not compared with stored files: its sender could tell from the vault's growth.
    private func file(_ ids: [String], from relay: any RelayAccount, monitor: Monitor) throws -> AddReport {
        let identities = try inboxIdentities()
        let intake = Intake(storage, totalSize: 0, monitor: monitor) { _, _ in false }
        var (seen, allowance): (Set<String>, Int) = ([], try mailAllowance())
        for id in ids where try seen.insert(id).inserted && !hasEverHeld(Item.ID(ofLetter: id)) {
            guard intake.failure == nil else { break }
            do {
                guard allowance > 0 else {
                    throw StoreError(
                        .other, "more mail waits than a day or this disk has room for. It stays there for now.")
                }
                guard let letter = try Letter(id, from: relay, identities: identities) else { continue }
                intake.take([letter.arrival])
                allowance -= max(letter.cover.size, Self.leastCostOfMail)
            } catch let error where error is StoreError || error is CofferError {
                intake.skip(Skipped("letter \(id.prefix(8))", because: error))
                if error is StoreError { break }
            }
        }
        return try conclude(intake, options: AddOptions(), monitor: monitor)
    }

    private static let leastCostOfMail = 1 << 19

    /// The bytes that may still be filed today. A relay can make up any amount of mail, and syncs run unattended.
    private func mailAllowance() throws -> Int {
        let filed = try withState { state in
            try state.index.ids(where: "kind = 'mail' AND added > ?", state.now - TrashClock.day)
                .compactMap(state.index.record).filter { $0.entry[.delivery] != nil }
                .map { max($0.original?.length ?? 0, Self.leastCostOfMail) }.reduce(0, +)
        }
        // Attachments are stored a second time.
        return min(1 << 30 - filed, try (vault.disk.freeSpace(at: vault.root) - 1 << 28) / 2)
    }

    /// Today's, and those from before each rotation.
    private func inboxIdentities() throws -> [AgeIdentity] { try dropSecrets().map(InboxSettings.identity) }
}

extension Item.ID {
    /// The same on every device, so that a letter becomes one item whoever files it.
    init(ofLetter id: String) { self.init(value: Identifier(derivedFrom: Context("letter", id: Array(id.utf8)))) }
}

extension RelayAccount {
    fileprivate func letterID(beginning typed: String) throws -> String {
        let start = typed.trimmed.lowercased()
        let fitting = try letters().map(\.id).filter { $0.hasPrefix(start) }
        guard let id = fitting.first, !start.isEmpty else {
            throw CofferError(.notFound, "the relay has no such message. `coffer inbox held` gives the ids.")
        }
        guard fitting.count == 1 else {
            throw CofferError(.ambiguous, "several messages begin so: \(fitting.joined(separator: ", ")).")
        }
        return id
    }
}
