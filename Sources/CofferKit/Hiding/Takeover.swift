import CofferCrypto
import CofferStore

/// What a duress passphrase does. Swapping the device secret is the one step that counts: before it nothing has
/// changed, and after it only this passphrase opens anything.
struct Takeover {
    let vault: Vault

    /// Goes as far as the swap, after which `secret` is the new one. The caller holds the lock.
    func begin(_ opened: OpenedSlot, _ entered: EnteredPassphrase, secret: inout DeviceSecret) throws -> OpenedSlot {
        let new = DeviceSecret(key: .random(), home: secret.home)
        let (file, slot) = (entered.newest(under: new), Slot(localKey: opened.slot.localKey))
        try? KeyChange.settle(for: opened.keys, in: vault)
        var record = try opened.record ?? SlotRecord(isFirst: vault.isFirstOrHasNone(opened.keys))
        let phraseRecord = slot.phraseRecord(in: vault)
        if record.files.last?.name != phraseRecord.name {
            let known = try [opened.file, opened.file, phraseRecord].map {
                SlotRecord.File(name: $0.name, digest: SHA256.hash(try $0.stored()))
            }
            (record.leftovers, record.files) = (record.names, known)
        }
        (record.leftovers, record.takeover) = (record.leftovers + [file.name], file.name)
        let foreign = try Belongings(of: opened.keys, slots: record.names, isFirst: record.isFirst, in: vault).foreign

        func flushAndSwap() throws {
            try record.write(for: opened.keys, in: vault)
            try file.write(file.seal(slot.encode))
            try Sweep(under: new, in: vault).plan(foreign)
            try new.swapIn(to: vault)
        }
        do {
            try flushAndSwap()
        } catch let error as SystemError where error.isFullDisk {
            // An index is only a cache, and the one file that can go whether or not the rest then works.
            for name in try vault.disk.list(vault.root / "index") { try vault.disk.remove(vault.root / "index" / name) }
            try flushAndSwap()
        }
        secret = new
        return OpenedSlot(file: file, slot: slot, phrase: opened.phrase, keys: opened.keys, record: record)
    }

    /// Makes the space the first, with an ordinary pair of slots. After a crash, its next unlock does.
    func finishIfBegun(_ opened: OpenedSlot) throws -> OpenedSlot {
        guard opened.record?.takeover == opened.file.name else { return opened }
        let agent = Agent(for: vault)
        if (try? agent.holds(opened.keys)) != true {
            _ = try? agent.lock()
            _ = try? ClipboardSocket.requestClearing(for: vault)
        }
        return try vault.whileLocked {
            var record = try vault.currentRecord(of: opened)
            if record.takeover == opened.file.name {
                record.isFirst = true
                try record.replace(
                    with: [(opened.file.name, opened.file.stored()), Slot.filler()], for: opened.keys, in: vault)
                try DropBox(vault: vault).publishKeyOrNone(of: opened.keys)
                record.takeover = nil
                try record.write(for: opened.keys, in: vault)
            }
            return OpenedSlot(
                file: opened.file, slot: opened.slot, phrase: opened.phrase, keys: opened.keys, record: record)
        }
    }
}
