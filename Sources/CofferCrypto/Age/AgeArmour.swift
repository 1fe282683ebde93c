/// The ASCII form of an age file. Its lines all have one length, so it can be read from any offset too.
struct AgeArmour: Sendable {
    private static let opening = Array("-----BEGIN AGE ENCRYPTED FILE-----".utf8)
    private static let closing = Array("-----END AGE ENCRYPTED FILE-----".utf8)
    private static let (columns, bytesPerLine) = (64, 48)
    /// How far from each end of the file its marker is looked for.
    static let margin = 1024

    private let text: AgeSource
    private let lineEnd: [UInt8]
    /// The lines between the markers.
    private let body: Range<Int>
    private let size: Int

    static func begins(_ start: [UInt8]) -> Bool { start.drop(while: isSpace).starts(with: opening) }

    /// Nil if the file is not armoured.
    init?(_ text: AgeSource) throws {
        let head = try text.read(Self.margin, at: 0)
        guard Self.begins(head) else { return nil }
        let afterOpening = head.drop(while: Self.isSpace).dropFirst(Self.opening.count)
        let lineEnd = Array((afterOpening.first == 0x0d ? "\r\n" : "\n").utf8)
        let tailOffset = max(0, text.size - Self.margin)
        let tail = try text.read(Self.margin, at: tailOffset)
        let trimmed = tail.dropLast(tail.reversed().prefix(while: Self.isSpace).count)
        let (start, end) = (afterOpening.startIndex + lineEnd.count, tailOffset + trimmed.count - Self.closing.count)
        guard afterOpening.starts(with: lineEnd), trimmed.suffix(Self.closing.count).elementsEqual(Self.closing),
            start < end
        else { throw AgeError.damagedArmour }

        let width = Self.columns + lineEnd.count
        let fullLines = (end - start - 1) / width
        let lastColumns = end - start - fullLines * width - lineEnd.count
        guard lastColumns > 0, lastColumns % 4 == 0 else { throw AgeError.damagedArmour }
        let padding = try text.read(2, at: end - lineEnd.count - 2).count { $0 == UInt8(ascii: "=") }
        (self.text, self.lineEnd, body) = (text, lineEnd, start..<end)
        size = fullLines * Self.bytesPerLine + lastColumns / 4 * 3 - padding
    }

    var decoded: AgeSource { AgeSource(size: size) { try read($0, at: $1) } }

    private func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        let width = Self.columns + lineEnd.count
        let lines = offset / Self.bytesPerLine..<(offset + count - 1) / Self.bytesPerLine + 1
        let start = body.lowerBound + lines.lowerBound * width
        let spelled = try text.read(min(lines.count * width, body.upperBound - start), at: start)
        var joined: [UInt8] = []
        for position in stride(from: 0, to: spelled.count, by: width) {
            let line = spelled[position...].prefix(width)
            guard line.suffix(lineEnd.count).elementsEqual(lineEnd) else { throw AgeError.damagedArmour }
            joined += line.dropLast(lineEnd.count)
        }
        let first = lines.lowerBound * Self.bytesPerLine
        guard let bytes = CanonicalBase64.decode(joined, padded: true),
            bytes.count == min(lines.count * Self.bytesPerLine, size - first)
        else { throw AgeError.damagedArmour }
        return Array(bytes[(offset - first)...].prefix(count))
    }

    private static func isSpace(_ byte: UInt8) -> Bool { byte == 0x20 || (0x09...0x0d).contains(byte) }
}
