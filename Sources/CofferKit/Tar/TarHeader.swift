/// The block before each member of a tar: POSIX ustar, and the GNU form of it.
package struct TarHeader {
    package enum Kind: UInt8 {
        case file = 0x30  // 0
        case hardLink = 0x31  // 1
        case symbolicLink = 0x32  // 2
        case folder = 0x35  // 5
        /// pax records for the next member.
        case extended = 0x78  // x
        /// pax records for the whole archive.
        case global = 0x67  // g
        /// GNU tar's path for the next member.
        case longName = 0x4c  // L
        case longLinkTarget = 0x4b  // K
        case sparse = 0x53  // S
        /// A device, a pipe, or anything else that has no name here.
        case other = 0xff
    }

    package static let blockSize = 512
    static let longestName = Place.name.count
    /// What eleven octal digits hold.
    static let largestNumber = 1 << 33 - 1

    private enum Place {
        static let name = 0..<100
        static let mode = 100..<108
        static let owner = 108..<116
        static let group = 116..<124
        static let size = 124..<136
        static let modified = 136..<148
        static let checksum = 148..<156
        static let kind = 156
        static let magic = 257..<265
        static let prefix = 345..<500
    }

    private static let magic = Array("ustar\u{0}00".utf8)

    package var name: [UInt8]
    package let kind: Kind
    package var size: Int
    /// Seconds since 1970.
    package var modified: Int

    /// The zeros that fill a member's last block.
    package static func padding(after size: Int) -> Int { (blockSize - size % blockSize) % blockSize }

    /// Cuts what does not fit. It names no owner, and lets only the one who unpacks it read the file.
    var block: [UInt8] {
        var block = [UInt8](repeating: 0, count: Self.blockSize)
        func put(_ bytes: some Collection<UInt8>, in place: Range<Int>) {
            for (position, byte) in zip(place, bytes) { block[position] = byte }
        }
        func put(_ number: Int, in place: Range<Int>) {
            let digits = String(min(max(number, 0), Self.largestNumber), radix: 8)
            put((String(repeating: "0", count: place.count) + digits).utf8.suffix(place.count - 1), in: place)
        }
        put(name, in: Place.name)
        put(0o600, in: Place.mode)
        put(0, in: Place.owner)
        put(0, in: Place.group)
        put(size, in: Place.size)
        put(modified, in: Place.modified)
        put(Self.magic, in: Place.magic)
        block[Place.kind] = kind.rawValue
        put(Self.checksum(of: block), in: Place.checksum)
        return block
    }

    private static func checksum(of block: [UInt8]) -> Int {
        block.indices.reduce(0) { $0 + Int(Place.checksum.contains($1) ? 0x20 : block[$1]) }
    }
}

extension TarHeader {
    /// Nil if the block is not a header.
    package init?(block: [UInt8]) {
        guard block.count == Self.blockSize, Self.number(block[Place.checksum]) == Self.checksum(of: block),
            let size = Self.number(block[Place.size])
        else { return nil }
        // The GNU form keeps other things where ustar has its prefix.
        let prefix = block[Place.magic].elementsEqual(Self.magic) ? block[Place.prefix].prefix { $0 != 0 } : []
        name = (prefix.isEmpty ? [] : Array(prefix) + "/".utf8) + block[Place.name].prefix { $0 != 0 }
        kind = block[Place.kind] == 0 ? .file : Kind(rawValue: block[Place.kind]) ?? .other
        (self.size, modified) = (size, Self.number(block[Place.modified]) ?? 0)
    }

    /// Octal, or after a first byte of 0x80 base 256. Nil if it is negative or too large.
    private static func number(_ field: ArraySlice<UInt8>) -> Int? {
        if field.first == 0x80 {
            let digits = field.dropFirst().drop { $0 == 0 }
            return digits.count < 8 ? digits.reduce(0) { $0 << 8 | Int($1) } : nil
        }
        let digits = field.drop { $0 == 0x20 }.prefix { $0 != 0 && $0 != 0x20 }
        return digits.isEmpty ? 0 : UInt(String(decoding: digits, as: UTF8.self), radix: 8).flatMap(Int.init(exactly:))
    }
}
