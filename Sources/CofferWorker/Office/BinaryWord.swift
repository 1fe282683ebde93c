import CofferMessages

/// A .doc file ([MS-DOC]). Its footnotes, headers, comments and text boxes follow the body in one run of characters.
struct BinaryWord {
    private enum Place { case body, cell, rowEnd }

    private let main: [UInt8]
    private let table: [UInt8]
    /// Word 6 and 95 have no table stream, and no Unicode.
    private let isBefore97: Bool

    // Offsets in the file information block.
    private static let version = 0x02, flags = 0x0A, firstText = 0x18, textEnd = 0x1C
    private static let paragraphPages = 0x102, pieces = 0x1A2

    init(_ container: Container) throws {
        main = try container.bytes("WordDocument")
        let flags = try main.number(at: Self.flags, 2)
        guard flags & 0x0100 == 0 else { throw WorkerFault.encrypted }
        isBefore97 = try main.number(at: Self.version, 2) < 0xC0
        table = isBefore97 ? [] : try container.bytes(flags & 0x0200 == 0 ? "0Table" : "1Table")
    }

    func read(into builder: PageBuilder) throws {
        guard !isBefore97 else { return try readOld(into: builder) }
        var text = Characters(builder: builder)
        let places = (try? paragraphPlaces()) ?? [:]
        let western = Charset.western.scalars(from: Array(0x80...0x9F))
        var total = 0
        for (start, count, width) in try pieces() {
            // Pieces may overlap, and characters that give no text are counted nowhere else.
            total += count
            guard total <= ReadingLimits.textBytes * 2 else { throw WorkerFault.tooMuchText }
            for offset in stride(from: start, to: start + count * width, by: width) {
                var unit = try main.number(at: offset, width)
                if width == 1, western.indices.contains(unit - 0x80) { unit = Int(western[unit - 0x80].value) }
                try text.take(UInt16(truncatingIfNeeded: unit), at: unit < 0x20 ? places[offset + width] : nil)
            }
        }
        try text.flush()
    }

    private func readOld(into builder: PageBuilder) throws {
        let (start, end) = (try main.number(at: Self.firstText, 4), try main.number(at: Self.textEnd, 4))
        let bytes = Array(main.prefix(end).dropFirst(start).prefix(ReadingLimits.textBytes * 2))
        let charset = bytes.map { max($0, 0x20) }.withUnsafeBytes(Charset.detect)
        var text = Characters(builder: builder)
        for unit in String(decoding: bytes.withUnsafeBytes { charset.utf8(from: $0) }, as: UTF8.self).utf16 {
            try text.take(unit == 0x07 ? 0x09 : unit, at: nil)
        }
        try text.flush()
    }

    /// Where the text lies in the main stream, in reading order, with the bytes that each character takes.
    private func pieces() throws -> [(start: Int, count: Int, width: Int)] {
        var offset = try main.number(at: Self.pieces, 4)
        while try table.number(at: offset, 1) == 1 { offset += try 3 + table.number(at: offset + 1, 2) }
        guard try table.number(at: offset, 1) == 2 else { throw WorkerFault.damaged }
        let (positions, count) = (offset + 5, try (table.number(at: offset + 1, 4) - 4) / 12)
        guard count * 12 <= table.count else { throw WorkerFault.damaged }
        return try (0..<max(0, count)).map { index in
            let length = try table.number(at: positions + index * 4 + 4, 4) - table.number(at: positions + index * 4, 4)
            let place = try table.number(at: positions + (count + 1) * 4 + index * 8 + 2, 4)
            let start = place & 0x3FFF_FFFF
            return place & 0x4000_0000 == 0 ? (start, max(0, length), 2) : (start / 2, max(0, length), 1)
        }
    }

    /// The paragraphs that are in a table, by the offset at which they end.
    private func paragraphPlaces() throws -> [Int: Place] {
        let list = try main.number(at: Self.paragraphPages, 4)
        let count = try (main.number(at: Self.paragraphPages + 4, 4) - 4) / 8
        var places: [Int: Place] = [:]
        for index in 0..<max(0, min(count, main.count / 512)) {
            let page = try (table.number(at: list + (count + 1 + index) * 4, 4) & 0x3F_FFFF) * 512
            let runs = try main.number(at: page + 511, 1)
            for run in 0..<runs {
                let properties = try main.number(at: page + (runs + 1) * 4 + run * 13, 1) * 2
                guard properties > 0, case let place = try place(at: page + properties), place != .body else {
                    continue
                }
                places[try main.number(at: page + run * 4 + 4, 4)] = place
            }
        }
        return places
    }

    private func place(at start: Int) throws -> Place {
        let short = try main.number(at: start, 1)
        let first = start + (short == 0 ? 2 : 1)
        let end = try first + (short == 0 ? main.number(at: start + 1, 1) * 2 : short * 2 - 1)
        var (offset, place) = (first + 2, Place.body)
        while offset + 3 <= end {
            let (code, operand) = (try main.number(at: offset, 2), try main.number(at: offset + 2, 1))
            switch code {
            case 0x2416 where operand != 0: place = .cell
            // Only a row's end defines columns, or has so many properties that they lie elsewhere.
            case 0x2417 where operand != 0, 0xD608, 0x6646: return .rowEnd
            default: break
            }
            offset += 2 + [1, 1, 2, 4, 2, 2, 1 + operand, 3][code >> 13]
        }
        return place
    }

    /// Turns Word's control characters into structure, and leaves out the instructions of fields.
    private struct Characters {
        let builder: PageBuilder
        private var units: [UInt16] = []
        /// For each open field, whether its result has begun.
        private var fields: [Bool] = []

        init(builder: PageBuilder) { self.builder = builder }

        mutating func take(_ unit: UInt16, at place: Place?) throws {
            switch unit {
            case 0x13: if fields.count < ReadingLimits.nesting { fields.append(false) }
            case 0x14: if !fields.isEmpty { fields[fields.count - 1] = true }
            case 0x15: _ = fields.popLast()
            case _ where fields.contains(false): break
            case 0x09, 0x20...: units.append(unit)
            case 0x0B, 0x0E: units.append(0x0A)
            case 0x0D where place != nil: units.append(0x0A)
            case 0x1E: units.append(0x2D)
            case 0x07, 0x0C, 0x0D:
                try flush()
                if unit == 0x0C { return try builder.breakPage() }
                try unit == 0x0D ? builder.endParagraph() : place == .rowEnd ? builder.endRow() : builder.endCell()
            default: break
            }
        }

        mutating func flush() throws {
            defer { units = [] }
            try builder.add(String(decoding: units, as: UTF16.self))
        }
    }
}

extension [UInt8] {
    /// Little-endian.
    fileprivate func number(at offset: Int, _ width: Int) throws -> Int {
        guard offset >= 0, offset + width <= count else { throw WorkerFault.damaged }
        var (number, index) = (0, offset + width)
        while index > offset {
            index -= 1
            number = number << 8 | Int(self[index])
        }
        return number
    }
}
