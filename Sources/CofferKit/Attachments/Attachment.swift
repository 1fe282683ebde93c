import CofferReader
import CofferStore

extension Item {
    /// A file that belongs to an item. It is sealed, moved and purged with it.
    public struct Attachment: Sendable, Equatable {
        /// A file name that no other attachment of the item has.
        public let name: String
        /// What its bytes are, such as `image/png`.
        public let mediaType: String
        /// In bytes.
        public let size: Int

        private static let pictureSuffixes: Set = [
            ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".tif", ".tiff", ".heic", ".avif",
        ]

        /// Whether a note shows the file of this name, and does not just link to it.
        package static func isPicture(_ name: String) -> Bool {
            pictureSuffixes.contains(FileName(name).suffix.lowercased())
        }

        /// The name as it is stored.
        static func checkedName(_ typed: String) throws -> String {
            let name = try Label.name(typed, of: "attachment's name")
            guard ConfinedFolder.isPlain(name) else {
                throw CofferError(.invalid, "\"\(typed)\" is not a file name.")
            }
            return name
        }
    }
}

extension ItemRecord {
    var attachments: [Item.Attachment] {
        entry.members(of: Field.attachments).sorted { $0.key < $1.key }.compactMap { name, fact in
            fact.blobs.first.map { Item.Attachment(name: name, mediaType: fact.text, size: $0.length) }
        }
    }

    /// Those whose text is searched, or a photo's sidecars. A card's photos are never read, since they show its number.
    var readableAttachments: [Item.Attachment] {
        kind == .note || mediaType?.family == .mail && kind != .card
            ? attachments.filter { $0.size > 0 && MediaType(name: $0.mediaType).isReadable } : sidecars
    }

    /// The attachment that a user means by a name in any case, or by the name without its extension.
    func attachment(named name: String) throws -> Item.Attachment {
        let all = attachments
        let fitting = all.filter { $0.name.folded == name.folded || FileName($0.name).stem.folded == name.folded }
        guard let found = all.first(where: { $0.name == name }) ?? (fitting.count == 1 ? fitting.first : nil) else {
            let names = all.isEmpty ? "" : " It has: \(all.map(\.name).joined(separator: ", "))."
            throw CofferError(.notFound, "\(label) has no attachment \"\(name)\".\(names)")
        }
        return found
    }
}
