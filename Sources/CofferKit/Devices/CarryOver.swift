import CofferStore

/// Picks out what a device wrote under an old key that the state under the new key lacks.
struct CarryOver {
    let from: State
    let to: State

    /// Also returns how many items that the new state lacks were made elsewhere, and so stay behind.
    func entries() throws -> (entries: [Entry], itemsLeft: Int) {
        guard let identity = from.record?.identity else { throw MalformedData() }
        let own = try OwnFacts(identity, in: from.storage.vault)
        var (entries, itemsLeft): ([Entry], Int) = ([], 0)
        try from.index.forEachEntryWithOrigins { old, subjects in
            guard old.subject.kind != .pack, old.subject.kind != .device else { return }
            // An edit that was moved out of a purged item goes back to where it was made, and moves again if need be.
            for subject in subjects {
                entries += try carrying(old.facts.filter { own.contains($0, about: subject) }, to: subject)
            }
            guard let original = old[.original], !own.contains(original, about: old.subject) else { return }
            if try to.index.entry(old.subject).facts.isEmpty { itemsLeft += 1 }
        }
        return (try entries + packs(for: entries.flatMap(\.blobs)), itemsLeft)
    }

    private func carrying(_ own: [Fact], to subject: Subject) throws -> [Entry] {
        guard !own.isEmpty else { return [] }
        let (old, current) = (try from.index.entry(subject), try to.index.entry(subject))
        // Replaced without any purge having seen it, a fact was rescued, and the new state may lack where to.
        let moved = current.isPurged ? current.replaced.subtracting(current.seenByPurges) : []
        let rescued = try carrying(own.filter { $0.outlivesPurge && moved.contains($0.version) }, to: subject.rescued)
        let new = own.filter { !current.facts.contains($0) && !current.replaced.contains($0.version) }
        guard !new.isEmpty else { return rescued }
        // Only what these facts could have replaced: anything else may be a removed device's doing.
        let rivals = current.facts.filter { fact in new.contains { $0.field == fact.field } }.map(\.version)
        let replaced = (old.isPurged ? old.seenByPurges : old.replaced).intersection(rivals)
        return rescued + [
            Entry(subject, facts: new, replacing: replaced.union(Entry(subject, facts: new).seenByPurges))
        ]
    }

    /// Says where blobs lie, whoever packed them: a wrong place could only fail to verify.
    private func packs(for blobs: [Blob]) throws -> [Entry] {
        var names: Set<ObjectName> = []
        for location in try blobs.flatMap({ try from.index.locations(of: $0.id) })
        where try !location.isDead || from.store.hasCopy(of: location.pack, as: .pack) {
            names.insert(location.pack)
        }
        // Repacking may have left this device with the only copy of older blobs.
        for pack in try from.index.packsInPlay() where try from.store.hasCopy(of: pack.name, as: .pack) {
            let extents = try from.index.entry(.pack(pack.name)).pack?.extents ?? []
            if try extents.contains(where: { try to.index.isLive($0.blob) }) { names.insert(pack.name) }
        }
        return try names.filter { try to.index.entry(.pack($0)).pack == nil }.map { name in
            Entry(
                .pack(name), facts: try from.index.entry(.pack(name)).facts.filter { $0.field == Field.contents.name })
        }
    }
}
