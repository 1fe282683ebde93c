import CofferStore

/// As much of Protocol Buffers' wire format as transfer links use.
enum Protobuf {
    /// No length is believed beyond the bytes that are there.
    struct Reader {
        private(set) var rest: ArraySlice<UInt8>

        init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

        mutating func byte() throws -> UInt8 {
            guard let byte = rest.popFirst() else { throw MalformedData() }
            return byte
        }

        /// Numbers from 2⁶³ come out negative, which is how negative ones are written.
        mutating func varint() throws -> Int {
            var value = 0
            for shift in stride(from: 0, to: 64, by: 7) {
                let part = try byte()
                guard shift < 63 || part <= 1 else { break }
                value |= Int(part & 0x7f) << shift
                if part < 0x80 { return value }
            }
            throw MalformedData()
        }

        mutating func counted() throws -> ArraySlice<UInt8> { try raw(varint()) }

        mutating func text() throws -> String { String(decoding: try counted(), as: UTF8.self) }

        fileprivate mutating func raw(_ count: Int) throws -> ArraySlice<UInt8> {
            guard (0...rest.count).contains(count) else { throw MalformedData() }
            defer { rest = rest.dropFirst(count) }
            return rest.prefix(count)
        }
    }

    /// A message's fields by their numbers. Those of a fixed size, and those past 15, are passed over.
    struct Message {
        private var numbers: [Int: Int] = [:]
        private(set) var repeated: [Int: [ArraySlice<UInt8>]] = [:]

        init(_ bytes: ArraySlice<UInt8>) throws {
            var reader = Reader(bytes)
            while !reader.rest.isEmpty {
                let key = try reader.varint()
                switch (key >> 3, key & 7) {
                case (...0, _): throw MalformedData()
                case (..<16, 0): numbers[key >> 3] = try reader.varint()
                case (..<16, 2): repeated[key >> 3, default: []].append(try reader.counted())
                case (_, 0): _ = try reader.varint()
                case (_, 1): _ = try reader.raw(8)
                case (_, 2): _ = try reader.counted()
                case (_, 5): _ = try reader.raw(4)
                default: throw MalformedData()
                }
            }
        }

        func number(_ field: Int) -> Int { numbers[field] ?? 0 }
        func bytes(_ field: Int) -> [UInt8] { Array(repeated[field]?.last ?? []) }
        func text(_ field: Int) -> String { String(decoding: bytes(field), as: UTF8.self) }
    }

    static func field(_ field: Int, number: Int) -> [UInt8] { varint(field << 3) + varint(number) }

    static func field(_ field: Int, bytes: some Collection<UInt8>) -> [UInt8] {
        varint(field << 3 | 2) + varint(bytes.count) + bytes
    }

    private static func varint(_ number: Int) -> [UInt8] {
        var (rest, bytes) = (UInt(bitPattern: number), [UInt8]())
        while rest >= 0x80 {
            bytes.append(UInt8(rest & 0x7f) | 0x80)
            rest >>= 7
        }
        return bytes + [UInt8(rest)]
    }
}
