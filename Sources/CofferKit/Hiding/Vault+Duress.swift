import CofferStore

/// A second passphrase, which opens the same space and **erases every other space on this device**.
///
/// Each method takes the ordinary passphrase, and not an open space: otherwise whoever found the vault unlocked could
/// test a passphrase before using it. Given as that first argument, a duress passphrase acts as it does anywhere.
/// None of them leaves a trace in the settings or the audit log.
extension Vault {
    /// Gives a space a duress passphrase, in place of any that it has. It spends a try.
    public func setDuress(_ passphrase: Passphrase, to duress: Passphrase) throws {
        try withPublicErrors {
            try duress.requireUsable()
            let opened = try admit(passphrase).opened
            let target = try EnteredPassphrase(duress, in: self)
            try Gate(vault: self).spend()
            try replaceSecondSlot(of: opened) {
                try target.requireUnused(byOtherThan: opened.keys) { !$0.isDuress }
                return (
                    target.newest.name, target.newest.seal(Slot(localKey: opened.slot.localKey, isDuress: true).encode)
                )
            }
        }
    }

    /// Whether `duress` is the space's duress passphrase. It erases nothing, and spends a try.
    public func testDuress(_ passphrase: Passphrase, candidate duress: Passphrase) throws -> Bool {
        try withPublicErrors {
            let keys = try admit(passphrase).opened.keys
            let candidate = try EnteredPassphrase(duress, in: self)
            try Gate(vault: self).spend()
            return try candidate.find().map { $0.slot.isDuress && $0.keys.root == keys.root } ?? false
        }
    }

    /// Leaves a space without a duress passphrase. It does the same whether or not there was one.
    public func removeDuress(_ passphrase: Passphrase) throws {
        try withPublicErrors { try replaceSecondSlot(of: admit(passphrase).opened, by: Slot.filler) }
    }

    private func replaceSecondSlot(of opened: OpenedSlot, by new: () throws -> (name: ObjectName, sealed: [UInt8]))
        throws
    {
        try whileLocked {
            var record = try currentRecord(of: opened)
            // The slot that was used goes first, since after a change that was cut short it may be only a leftover.
            try record.replace(with: [(opened.file.name, opened.file.stored()), new()], for: opened.keys, in: self)
        }
    }
}
