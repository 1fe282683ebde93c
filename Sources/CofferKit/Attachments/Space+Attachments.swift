import CofferStore

extension Space {
    /// Hands over an attachment's bytes as `readOriginal` does an original's.
    ///
    /// - Parameter confirmation: Needed for a card's photos.
    public func readAttachment(
        _ name: String, of id: Item.ID, range: Range<Int> = 0..<Int.max, confirmation: Space.Confirmation? = nil,
        _ body: (UnsafeRawBufferPointer) throws -> Void
    ) throws {
        let way = try confirmation.map { WayOut.confirmed(try proof(from: $0)) } ?? .viewing
        let found = try withState { state in
            let record = try state.index.existingRecord(id)
            _ = try state.open(record, by: way)
            return try record.attachment(named: name)
        }
        guard try stream(Field.attachments[found.name], of: id, range: range, by: way, body) else {
            throw CofferError(.notFound, "the attachment \"\(name)\" has just been removed.")
        }
    }

    /// Destroys attachments, and the text that was read from them.
    @discardableResult
    public func detach(_ names: [String], from id: Item.ID) throws -> Item {
        try change { transaction in
            try transaction.update([id]) { record in
                _ = try transaction.rules.release(record, by: .viewing)
                let names = try Set(names.map { try record.attachment(named: $0).name })
                try transaction.unset(names.map { Field.attachmentTexts[$0] }, on: .item(id))
                // What the assistant sent of the item may hold their text.
                let shares = record.entry.members(of: Field.crossingShares).keys.map { Field.crossingShares[$0] }
                try transaction.unset(shares + [.embeddings], on: .item(id))
                return names.map { Assignment(Field.attachments[$0], "") }
            }[0]
        }
    }

    /// Seals parts outside the vault's lock, and commits them with whatever `body` does.
    func change<Result>(sealing parts: [Part], _ body: (Transaction, [Assignment]) throws -> Result) throws -> Result {
        try withState { try $0.requireWritable() }
        let (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
        let values = try withPublicErrors {
            do {
                return try parts.flatMap { try $0.sealed(into: $0.isFile ? originals : derived) }
            } catch let failure as SourceFile.Failure {
                throw failure.cause
            }
        }
        return try change { transaction in
            try transaction.include(originals)
            try transaction.include(derived)
            return try body(transaction, values)
        }
    }
}
