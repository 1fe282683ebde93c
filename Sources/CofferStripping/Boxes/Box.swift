/// A box of the ISO base media file format, or a QuickTime atom.
struct Box {
    static let longestHeader = 16

    let type: String
    let range: Range<Int>
    let body: Range<Int>

    var header: Range<Int> { range.lowerBound..<body.lowerBound }

    /// Nil if no whole box starts there. Only media data may run to the end without saying how long it is.
    init?(at start: Int, before end: Int, in sieve: Sieve, isTopLevel: Bool = false) throws {
        guard end - start >= 8 else { return nil }
        var cursor = Cursor(start..<end, in: sieve)
        var length = try cursor.number(4)
        type = try cursor.code()
        if length == 1 {
            guard end - start >= 16, try cursor.number(2) == 0 else { return nil }
            length = try cursor.number(6)
        } else if length == 0, isTopLevel, type == "mdat" {
            length = end - start
        }
        guard length >= cursor.position - start, length <= end - start else { return nil }
        if isTopLevel, type.unicodeScalars.contains(where: { $0.value < 0x20 }) { return nil }
        (range, body) = (start..<start + length, cursor.position..<start + length)
    }

    static func encode(_ type: String, _ body: [UInt8]) -> [UInt8] {
        [UInt8](body.count + 8, width: 4) + [UInt8](latin1: type) + body
    }
}

extension [Box] {
    subscript(type: String) -> Box? { first { $0.type == type } }

    /// Throws unless there is exactly one.
    func only(_ type: String) throws -> Box {
        guard let box = self[type], count(where: { $0.type == type }) == 1 else { throw Sieve.damaged }
        return box
    }
}

extension Sieve {
    /// The boxes that fill a range. QuickTime may end them with a few zeros.
    func boxes(in range: Range<Int>) throws -> [Box] {
        var (boxes, position) = ([Box](), range.lowerBound)
        while let box = try Box(at: position, before: range.upperBound, in: self) {
            boxes.append(box)
            position = box.range.upperBound
        }
        guard try view(position..<range.upperBound).allSatisfy({ $0 == 0 }) else { throw Self.damaged }
        return boxes
    }

    /// Makes a box a `free` one of zeros.
    func blank(_ box: Box) throws {
        var header = try bytes(box.header)
        header.replaceSubrange(4..<8, with: "free".utf8)
        try put(header, in: box.range)
    }

    /// Gives a box a shorter body. A `free` box takes up the rest, or zeros at the body's end where none fits.
    func rewrite(_ box: Box, body: [UInt8]) throws {
        let room = box.range.count - 8 - body.count
        guard room >= 8 else {
            return try put(Box.encode(box.type, body.padded(to: box.range.count - 8)), in: box.range)
        }
        try put(Box.encode(box.type, body) + [UInt8](room, width: 4) + "free".utf8, in: box.range)
    }

    /// Keeps a box's header and the children of some types. The others go to `other`, and are blanked unless it
    /// returns true.
    ///
    /// - Parameter skipping: How many bytes come before the children. They are the caller's to keep.
    func filter(
        _ box: Box, skipping: Int = 0, keeping types: Set<String> = [], _ other: (Box) throws -> Bool = { _ in false }
    ) throws {
        try keep(box.header)
        for child in try boxes(in: box.body.dropFirst(skipping)) {
            if types.contains(child.type) {
                try keep(child.range)
            } else if try !other(child) {
                try blank(child)
            }
        }
    }

    /// Keeps a range but for a part, counted from its start, which `all` zeros.
    func keep(_ range: Range<Int>, withDetail detail: Range<Int>) throws {
        guard !keepsDetails else { return try keep(range) }
        try keep(range.prefix(detail.lowerBound))
        try keep(range.dropFirst(detail.upperBound))
    }
}
