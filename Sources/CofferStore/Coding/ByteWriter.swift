import CofferCrypto

/// Builds the format's encodings: see "Conventions" in docs/format.md.
package struct ByteWriter {
    package private(set) var bytes: [UInt8] = []

    package static func encode(_ body: (inout ByteWriter) -> Void) -> [UInt8] {
        var writer = ByteWriter()
        writer.bytes.reserveCapacity(512)
        body(&writer)
        return writer.bytes
    }

    package mutating func byte(_ value: UInt8) { bytes.append(value) }

    package mutating func raw(_ value: [UInt8]) { bytes.append(contentsOf: value) }

    /// A number from 0 up, seven bits a byte, lowest first.
    package mutating func number(_ value: Int) {
        var rest = UInt(value)
        while rest >= 0x80 {
            bytes.append(UInt8(rest & 0x7f) | 0x80)
            rest >>= 7
        }
        bytes.append(UInt8(rest))
    }

    /// Eight bytes, highest first, in two's complement.
    package mutating func int64(_ value: Int) {
        withUnsafeBytes(of: Int64(value).bigEndian) { bytes.append(contentsOf: $0) }
    }

    package mutating func counted(_ value: [UInt8]) {
        number(value.count)
        raw(value)
    }

    package mutating func text(_ value: String) {
        number(value.utf8.count)
        bytes.append(contentsOf: value.utf8)
    }

    package mutating func id<Of>(_ value: Identifier<Of>) {
        withUnsafeBytes(of: (value.high.bigEndian, value.low.bigEndian)) { bytes.append(contentsOf: $0) }
    }

    package mutating func key(_ value: SecretKey) { secret(value.bytes) }

    package mutating func secret(_ value: SecretBytes) {
        value.withBytes { bytes.append(contentsOf: $0) }
    }

    package mutating func list<Element>(_ values: [Element], _ each: (inout Self, Element) -> Void) {
        number(values.count)
        for value in values { each(&self, value) }
    }

    /// A set of ids, in ascending order.
    package mutating func ids<Of>(_ values: Set<Identifier<Of>>) {
        list(values.sorted()) { $0.id($1) }
    }
}
