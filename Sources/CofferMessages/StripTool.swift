/// Works out a copy of a picture or video that lacks some metadata.
///
/// Its input is the `held` parts of the file, end to end. Its one file is an encoded `CleanCopy`.
package struct StripTool: WorkerTool {
    package enum Level: String, Codable, Sendable {
        case location, all
    }

    package enum Outcome: Codable, Sendable {
        case done
        /// The parts were not enough, and there is no file.
        case needsWholeFile
    }

    package static let name = "strip"

    package let level: Level
    package let size: Int
    /// In order, and apart.
    package let held: [Range<Int>]

    package init(level: Level, size: Int, held: [Range<Int>]) {
        (self.level, self.size, self.held) = (level, size, held)
    }
}

/// Finds the next stretch of a video that `StripTool` need not see. Its input is the bytes at `offset`, where a box
/// starts. It gives that stretch, which may be empty, and at whose end the next box starts.
package struct BulkSearch: WorkerTool {
    package typealias Outcome = Range<Int>

    package static let name = "strip-bulk"

    package let offset: Int
    package let size: Int

    package init(offset: Int, size: Int) { (self.offset, self.size) = (offset, size) }
}

/// How to write a file's cleaned copy in one pass over the original.
package struct CleanCopy: Sendable {
    package enum Piece: Sendable {
        case original(Range<Int>)
        case zeros(Int)
        case bytes([UInt8])

        package var count: Int {
            switch self {
            case .original(let range): range.count
            case .zeros(let count): count
            case .bytes(let bytes): bytes.count
            }
        }
    }

    /// How much longer than its original a copy may be. Compressed metadata is written back plain.
    package static let mostGrowth = 64 << 20

    /// Those of the original are in its order.
    package let pieces: [Piece]

    package init(_ pieces: [Piece]) { self.pieces = pieces }

    package var size: Int { pieces.reduce(0) { $0 + $1.count } }

    package var encoded: [UInt8] {
        var writer = WireWriter()
        func put(_ numbers: Int...) {
            for number in numbers {
                writer.put(number >> 24)
                writer.put(number & 0xFF_FFFF)
            }
        }
        put(pieces.count)
        for piece in pieces {
            switch piece {
            case .original(let range): put(0, range.lowerBound, range.count)
            case .zeros(let count): put(1, count)
            case .bytes(let bytes):
                put(2)
                writer.put(bytes)
            }
        }
        return writer.encoded
    }

    /// Checks a worker's reply against the size of the original.
    package init(decoding encoded: [UInt8], originalSize: Int) throws(MalformedMessage) {
        var reader = WireReader(encoded)
        func number(atMost limit: Int) throws(MalformedMessage) -> Int {
            let number = try reader.number(in: 0...0xFFFF_FFFF) << 24 | reader.number(in: 0...0xFF_FFFF)
            guard number <= limit else { throw MalformedMessage() }
            return number
        }
        var (pieces, position, room) = ([Piece](), 0, originalSize + Self.mostGrowth)
        for _ in 0..<(try number(atMost: encoded.count)) {
            let piece: Piece
            switch try number(atMost: 2) {
            case 0:
                let start = try number(atMost: originalSize)
                guard start >= position else { throw MalformedMessage() }
                position = start + (try number(atMost: originalSize - start))
                piece = .original(start..<position)
            case 1: piece = .zeros(try number(atMost: room))
            default: piece = .bytes(try reader.bytes(atMost: room))
            }
            room -= piece.count
            guard room >= 0, piece.count > 0 else { throw MalformedMessage() }
            pieces.append(piece)
        }
        try reader.finish()
        guard !pieces.isEmpty else { throw MalformedMessage() }
        self.pieces = pieces
    }
}
