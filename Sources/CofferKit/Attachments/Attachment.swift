import CofferReader
import CofferStore

/// A file that belongs to an item. It is sealed, moved and purged with it.
public struct Attachment: Sendable, Equatable {
    /// A file name that no other attachment of the item has.
    public let name: String
    /// What its bytes are, such as `image/png`.
    public let mediaType: String
    /// In bytes.
    public let size: Int

    /// The name as it is stored.
    static func checkedName(_ typed: String) throws -> String {
        let name = try Label.name(typed, of: "attachment's name")
        guard ConfinedFolder.isPlain(name), !name.utf8.contains(UInt8(ascii: "/")) else {
            throw CofferError(.invalid, "\"\(typed)\" is not a file name.")
        }
        return name
    }
}

extension ItemRecord {
    var attachments: [Attachment] {
        entry.members(of: Field.attachments).sorted { $0.key < $1.key }.compactMap { name, fact in
            fact.blobs.first.map { Attachment(name: name, mediaType: fact.text, size: $0.length) }
        }
    }

    /// Those whose text is searched, or a photo's sidecars. A card's photos are never read, since they show its number.
    var readableAttachments: [Attachment] {
        kind == .note || mediaType?.family == .mail && kind != .card
            ? attachments.filter { $0.size > 0 && MediaType(name: $0.mediaType).isReadable } : sidecars
    }

    /// The attachment that a user means by a name in any case, or by the name without its extension.
    func attachment(named name: String) throws -> Attachment {
        let all = attachments
        let fitting = all.filter { $0.name.folded == name.folded || FileName($0.name).stem.folded == name.folded }
        guard let found = all.first(where: { $0.name == name }) ?? (fitting.count == 1 ? fitting.first : nil) else {
            let names = all.isEmpty ? "" : " It has: \(all.map(\.name).joined(separator: ", "))."
            throw CofferError(.notFound, "\(label) has no attachment \"\(name)\".\(names)")
        }
        return found
    }
}

extension Space {
    /// Hands over an attachment's bytes as `readOriginal` does an original's.
    ///
    /// - Parameter confirmation: Needed for a card's photos.
    public func readAttachment(
        _ name: String, of id: Item.ID, range: Range<Int> = 0..<Int.max, confirmation: Confirmation? = nil,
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
