import CofferStore

/// Receiving, sending and deleting content.
extension RemoteSession {
    /// Stages each copy of a pack that has the right size, and hands it to `accept` until that takes one.
    func download(_ pack: Pack, accept: (StagedFile) throws -> Bool) throws -> Bool {
        for copy in packs?[pack.name] ?? [] where copy.size == pack.size {
            let file = try storage.store.stageCopy(of: pack.name, as: .pack)
            let isWhole = try store.download(copy.key, size: copy.size) { part in
                try part.withUnsafeBytes(file.append)
                try meter.advance(by: part.count)
            }
            try file.drain()
            if isWhole, try accept(file) { return true }
        }
        return false
    }

    /// Puts packs, each from wherever `supply` finds it. Returns those that it found nowhere.
    func send(packs wanted: [Index.KnownPack], supply: (ObjectName) throws -> File?) throws -> [ObjectName] {
        guard !wanted.isEmpty else { return [] }
        meter.begin("Sending", total: wanted.map(\.size).reduce(0, +))
        var (sent, missing): ([ObjectName], [ObjectName]) = ([], [])
        let outcome = Result {
            try wanted.map { (pack: $0, key: key(forNewCopyOf: $0.name, as: .pack)) }.transfer { pack, key in
                try meter.monitor.checkCancellation()
                guard let file = try supply(pack.name), try file.status().size == pack.size else { return false }
                try store.put(key, .file(file))
                try meter.advance(by: pack.size)
                return true
            } then: { item, isSent in
                guard isSent else { return missing.append(item.pack.name) }
                sent.append(item.pack.name)
                didPut(pack: item.pack.name, as: item.key, size: item.pack.size)
            }
        }
        report.sent += sent.count
        try storage.read { try $0.setPacks($0.packs(on: remote).union(sent), on: remote) }
        try outcome.get()
        return missing
    }

    /// Whether everything live in a pack can be read from this remote alone, verified just now.
    func covers(_ name: ObjectName, includingDead: Bool = false) throws -> Bool {
        guard let check = try storage.read({ try PackCheck(name, in: $0) }) else { return false }
        let source = RemotePacks(store)
        let isCovered = try check.isCovered(by: source, includingDead: includingDead)
        if let failure = source.failure { throw failure }
        return isCovered
    }

    /// Deletes those of some dead packs whose live blobs the remote has intact in others.
    func deleteDeadPacks(_ names: [ObjectName]) throws {
        guard try !names.isEmpty && mayDelete() else { return }
        let listed = try listPacks()
        var deleted: [ObjectName] = []
        for name in names where try covers(name) {
            try meter.monitor.checkCancellation()
            for copy in listed[name] ?? [] { try store.delete(copy.key) }
            deleted.append(name)
        }
        try storage.read { try $0.setPacks($0.packs(on: remote).subtracting(deleted), on: remote) }
    }
}
