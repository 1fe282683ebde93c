import CofferCrypto
import CofferRelayMessages
import CofferStore
import FoundationEssentials

extension Space {
    /// Seals a copy of some items' files under a fresh key, and puts it on a relay. Beside the files it has only
    /// their titles and marks. It is all or nothing.
    public func createLink(to ids: [Item.ID], options: LinkOptions, monitor: Monitor = Monitor()) throws -> NewLink {
        let chosen = ids.withoutRepeats()
        guard !chosen.isEmpty else { throw CofferError(.invalid, "a link needs at least one item.") }
        try Self.requireLife(options.seconds)
        guard (1...LinkState.mostOpens).contains(options.limit ?? 1) else {
            throw CofferError(.invalid, "the limit on opens must be from 1 to \(LinkState.mostOpens).")
        }
        try options.passphrase?.requireUsable()
        let secret = LinkSecret(needsPassphrase: options.passphrase != nil)
        return try lettingOut(link: secret.id.hex, of: chosen, to: options.relay, monitor: monitor) {
            relay, allowed, size in
            let (keys, file) = (try secret.keys(with: options.passphrase), try vault.disk.createUnnamed(in: vault.root))
            let writer = try LinkWriter(into: file, key: keys.content, id: secret.id)
            let tar = TarExport(
                spoolingIn: vault.root, on: vault.disk, now: vault.surroundings.now(), to: writer.append)
            var run = ExportRun(
                storage: storage, target: tar, departure: allowed.departure, rules: allowed.rules,
                stripper: try Stripper(options.strip, in: self, monitor: monitor),
                watermarker: Watermarker(in: self, monitor: monitor), isWhole: false,
                meter: ByteMeter(monitor: monitor, stage: "Sealing", total: size))
            run.isBare = true
            try run.write(chosen, under: Manifest.Header(format: Manifest.format, version: Manifest.version))
            try writer.finish()
            // First, so that no link is ever out without its items being known.
            try remember(link: secret.id.hex, of: chosen, seconds: options.seconds)
            let made = try relay.put(
                link: secret.id.hex, file, check: SHA256.hash(keys.verifier), seconds: options.seconds,
                opens: options.limit)
            return NewLink(
                link: try link(made, id: secret.id.hex), url: relay.origin + "/link#" + secret.fragment,
                files: run.report.exported)
        }
    }

    /// The links that have not expired or been used up, by any device of the space, those that end first first.
    public func links(on relay: String? = nil) throws -> [Link] {
        try withRelay(named: relay, to: "links") { _, relay in
            try relay.links().sorted { ($0.expires, $0.id) < ($1.expires, $1.id) }.map { try link($0, id: $0.id) }
        }
    }

    /// Lets a link last for some seconds from now. Its items' marks and the mode must still allow it.
    ///
    /// - Parameter id: A link's id, or the start of one.
    public func renewLink(_ id: String, seconds: Int, on relay: String? = nil) throws -> Link {
        try Self.requireLife(seconds)
        let id = try linkID(beginning: id, on: relay)
        let items = try withState { state in
            guard let items = try LinkRecord(state.index.entry(.space)[Field.links[id]])?.items else {
                throw CofferError(.failed, "this device does not know what is in that link. Run `coffer sync` first.")
            }
            guard try items.allSatisfy({ try state.index.record($0) != nil }) else {
                throw CofferError(.refused, "an item in that link has been purged since, so it is not renewed.")
            }
            return items
        }
        return try lettingOut(link: id, of: items, to: relay, monitor: Monitor()) { relay, _, _ in
            try remember(link: id, of: items, seconds: seconds)
            return try link(relay.renew(link: id, seconds: seconds), id: id)
        }
    }

    /// Has the relay delete a link's file, in any mode. Returns its whole id.
    ///
    /// - Parameter id: A link's id, or the start of one.
    @discardableResult
    public func revokeLink(_ id: String, on relay: String? = nil) throws -> String {
        let id = try linkID(beginning: id, on: relay)
        try withRelay(named: relay, to: "revoke") { try $1.revoke(link: id) }
        try withState { $0.audit(AuditEvent(.revoke, ["link": id])) }
        return id
    }

    private static func requireLife(_ seconds: Int) throws {
        guard (1...Link.longestLife).contains(seconds) else {
            throw CofferError(.invalid, "a link lasts 7 days at most. It can be renewed before it ends.")
        }
    }

    private func lettingOut<Result>(
        link id: String, of items: [Item.ID], to name: String?, monitor: Monitor,
        _ body: (any RelayAccount, (departure: Departure, rules: Rules), _ size: Int) throws -> Result
    ) throws -> Result {
        var size = 0
        let remote = try relay(named: name)
        return try lettingOut(AuditEvent(.share, ["link": id], hashing: ["to": remote.location], items: items)) {
            state, departure in
            var departure = departure
            (size, departure.isShare) = (0, true)
            for id in items {
                let record = try state.index.existingRecord(id)
                let item = try state.rules.release(record, by: .leaving(departure)).item
                guard record.trashing == nil else { throw CofferError(.refused, "\(record.label) is in the trash.") }
                guard record.original != nil || !item.attachments.isEmpty else {
                    throw CofferError(.failed, "\(record.label) has no file to put in a link.")
                }
                size += item.size + item.attachments.map(\.size).reduce(0, +)
            }
            guard size <= LinkState.largestSize else { throw LinkWriter.tooLarge }
        } _: { allowed in
            var allowed = allowed
            allowed.departure.isShare = true
            return try withPublicErrors {
                try body(storage.open(relay: remote, to: nil, monitor: monitor), allowed, size)
            }
        }
    }

    private func linkID(beginning typed: String, on name: String?) throws -> String {
        let start = typed.trimmed.lowercased()
        let fitting = try withRelay(named: name, to: "links") { try $1.links() }.filter { $0.id.hasPrefix(start) }
        guard let link = fitting.first, !start.isEmpty else {
            throw CofferError(.notFound, "there is no such link: it may have ended. `coffer link ls` gives the ids.")
        }
        guard fitting.count == 1 else {
            throw CofferError(.ambiguous, "several links begin so: \(fitting.map(\.id).joined(separator: ", ")).")
        }
        return link.id
    }

    /// Also forgets the links that ended long ago.
    private func remember(link id: String, of items: [Item.ID], seconds: Int) throws {
        let now = vault.surroundings.now()
        try change { transaction in
            let ended = try transaction.entry(.space).members(of: Field.links).filter {
                $0.key != id && LinkRecord($0.value)?.ends ?? .max < now - 30 * TrashClock.day
            }
            let record = Assignment(
                Field.links[id], bytes: LinkRecord(ends: now + seconds * 1000, items: items).encoded)
            try transaction.set(ended.keys.map { Assignment(Field.links[$0], false) } + [record], on: .space)
        }
    }

    private func link(_ told: LinkState, id: String) throws -> Link {
        try withState { state in
            Link(
                id: id, expires: Date(timeIntervalSince1970: Double(told.expires)), opens: told.opens,
                limit: told.limit,
                isLocked: told.locked, size: told.size,
                items: try state.listing(of: LinkRecord(state.index.entry(.space)[Field.links[id]])?.items ?? []))
        }
    }
}
