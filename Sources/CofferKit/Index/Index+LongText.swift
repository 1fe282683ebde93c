import CofferStore

/// Text past the first half megabyte of an item. FTS5 holds all of a row's words in memory, so the rest is indexed in
/// pieces, in tables of its own that everyday searches need not look at.
extension Index {
    static let pieceSize = 1 << 19
    /// A piece's row is its item's row times this, plus its number.
    static let piecesPerItem = 1024

    /// Indexes all but the first piece of a text, and returns that one. Pieces end at a line's end where they can.
    /// Each blob begins a page.
    func indexLongText(_ blobs: [Blob], from store: FolderStore, row: Int) throws -> [UInt8] {
        var (first, rest): ([UInt8]?, [UInt8]) = (nil, [])
        var (number, pagesBefore) = (0, 0)
        // A length is only what a fact says, so the offsets are never listed.
        var places = blobs.lazy.flatMap { blob in
            stride(from: 0, to: blob.length, by: Self.pieceSize).lazy.map { (blob, $0) }
        }.makeIterator()
        var next = places.next()
        while number < Self.piecesPerItem, let (blob, offset) = next {
            next = places.next()
            if offset == 0, first != nil || !rest.isEmpty { rest.append(Pages.separator) }
            try BlobReader(blob, at: locations(of: blob.id), in: store).read(offset..<offset + Self.pieceSize) {
                rest += $0
            }
            guard next == nil || rest.count >= Self.pieceSize else { continue }
            let tail = rest.suffix(Self.pieceSize / 2)
            let cut =
                tail.lastIndex { $0 == 0x0a || $0 == Pages.separator } ?? tail.lastIndex(of: 0x20)
                ?? tail.lastIndex { $0 & 0xc0 != 0x80 }
            let piece = next == nil ? rest : Array(rest[..<(cut ?? rest.count)])
            rest.removeFirst(piece.count)
            if first == nil {
                first = piece
            } else {
                let id = row * Self.piecesPerItem + number
                try database.run("INSERT INTO pieces VALUES (?, ?, ?)", id, pagesBefore, piece)
                try database.run(
                    "INSERT INTO piece_words (rowid, body) VALUES (?, ?)", id,
                    Database.Value.text(Tokenizer.spaced(piece)))
            }
            number += 1
            pagesBefore += piece.count { $0 == Pages.separator }
        }
        return first ?? []
    }

    func removeLongText(row: Int) throws {
        try forEachPiece(row: row) { id, _, piece in
            try database.run(
                "INSERT INTO piece_words (piece_words, rowid, body) VALUES ('delete', ?, ?)", id,
                Database.Value.text(Tokenizer.spaced(piece)))
            try database.run("DELETE FROM pieces WHERE id = ?", id)
        }
    }

    func forEachPiece(row: Int, _ body: (_ id: Int, _ pagesBefore: Int, _ text: [UInt8]) throws -> Void) throws {
        let range = row * Self.piecesPerItem..<(row + 1) * Self.piecesPerItem
        for id in try database.all(
            "SELECT id FROM pieces WHERE id >= ? AND id < ?", range.lowerBound, range.upperBound, read: { $0.number(0) }
        ) {
            let piece = try database.one("SELECT pages_before, body FROM pieces WHERE id = ?", id) {
                ($0.number(0), $0.bytes(1))
            }
            if let piece { try body(id, piece.0, piece.1) }
        }
    }

    func hasLongText() throws -> Bool { try database.one("SELECT 1 FROM pieces LIMIT 1") { _ in true } ?? false }
}
