import CofferCrypto

/// Bytes that do not follow the format.
package struct MalformedData: Error {
    package init() {}
}

/// Reads what `ByteWriter` wrote. No length or count is believed beyond the bytes that are there.
package struct ByteReader {
    private let bytes: [UInt8]
    private var position = 0

    package init(_ bytes: [UInt8]) { self.bytes = bytes }

    /// Decodes a value that takes up all of `bytes`.
    package static func decode<Value>(_ bytes: [UInt8], _ body: (inout ByteReader) throws -> Value) throws -> Value {
        var reader = ByteReader(bytes)
        let value = try body(&reader)
        guard reader.remaining == 0 else { throw MalformedData() }
        return value
    }

    package var remaining: Int { bytes.count - position }

    package mutating func byte() throws -> UInt8 {
        guard position < bytes.count else { throw MalformedData() }
        position += 1
        return bytes[position - 1]
    }

    package mutating func flag() throws -> Bool {
        let value = try byte()
        guard value <= 1 else { throw MalformedData() }
        return value == 1
    }

    package mutating func raw(_ count: Int) throws -> ArraySlice<UInt8> {
        guard count <= remaining else { throw MalformedData() }
        position += count
        return bytes[position - count..<position]
    }

    /// A number below 2⁵⁶, in its shortest form. That bound lets sizes be added without overflow.
    package mutating func number() throws -> Int {
        var value = 0
        for shift in stride(from: 0, to: 56, by: 7) {
            let part = try byte()
            value |= Int(part & 0x7f) << shift
            if part == 0 && shift > 0 { break }
            if part < 0x80 { return value }
        }
        throw MalformedData()
    }

    package mutating func int64() throws -> Int { Int(truncatingIfNeeded: try word()) }

    package mutating func counted() throws -> [UInt8] { Array(try raw(number())) }

    package mutating func text() throws -> String {
        guard let text = String(validating: try raw(number()), as: UTF8.self) else { throw MalformedData() }
        return text
    }

    package mutating func id<Of>() throws -> Identifier<Of> { Identifier(high: try word(), low: try word()) }

    package mutating func key() throws -> SecretKey {
        guard let key = SecretKey(copying: try raw(SecretKey.size)) else { throw MalformedData() }
        return key
    }

    package mutating func list<Element>(_ each: (inout Self) throws -> Element) throws -> [Element] {
        let count = try number()
        guard count <= remaining else { throw MalformedData() }
        var elements: [Element] = []
        elements.reserveCapacity(min(count, 64))
        for _ in 0..<count { elements.append(try each(&self)) }
        return elements
    }

    package mutating func ids<Of>() throws -> Set<Identifier<Of>> { Set(try list { try $0.id() }) }

    private mutating func word() throws -> UInt64 {
        guard remaining >= 8 else { throw MalformedData() }
        position += 8
        return bytes.withUnsafeBytes {
            UInt64(bigEndian: $0.loadUnaligned(fromByteOffset: position - 8, as: UInt64.self))
        }
    }
}
