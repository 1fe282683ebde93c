import CZlib
import CofferKit
import CofferStore
import FoundationEssentials

/// What a zip says of one of its files.
struct ZipEntry {
    static let localHeaderSize = 30

    let flags: Int
    let method: Int
    let modified: Date?
    var checksum: Int
    var packedSize: Int
    var size: Int
    /// Where its local header is.
    var offset: Int
    /// Whether the zip ends inside it.
    var isCut = false

    /// `header` starts at the flags, from where on a local and a central header are alike.
    init(header: ArraySlice<UInt8>, extras: ArraySlice<UInt8>, offset: Int) {
        (flags, method, checksum) = (header.number(at: 0, 2), header.number(at: 2, 2), header.number(at: 8, 4))
        var wide = Self.extra(0x0001, in: extras) ?? []
        func widened(_ number: Int) -> Int {
            guard number == 0xffff_ffff, wide.count >= 8 else { return number }
            defer { wide = wide.dropFirst(8) }
            return wide.number(at: 0, 8)
        }
        size = widened(header.number(at: 16, 4))
        packedSize = widened(header.number(at: 12, 4))
        self.offset = widened(offset)
        if let times = Self.extra(0x5455, in: extras), times.count >= 5, times.number(at: 0, 1) & 1 == 1 {
            modified = Date(timeIntervalSince1970: Double(times.number(at: 1, 4)))
        } else {
            let (time, day) = (header.number(at: 4, 2), header.number(at: 6, 2))
            modified = Date(
                parts: [1980 + day >> 9, day >> 5 & 15, day & 31, time >> 11, time >> 5 & 63, (time & 31) * 2],
                offset: nil)
        }
    }

    /// Never more than `size`, which the caller has bounded.
    func bytes(in file: File) throws -> [UInt8] {
        guard packedSize <= size + size / 8 + 1024 else { throw Self.damage }
        let packed = try packed(packedSize, in: file)
        guard let bytes = method == 0 ? packed : try? Inflate.start(ofRaw: packed, limit: size),
            isCut || (bytes.count == size && crc32_z(0, bytes, bytes.count) == checksum)
        else { throw Self.damage }
        return bytes
    }

    /// Up to `count` bytes, unchecked.
    func start(_ count: Int, in file: File) throws -> [UInt8] {
        let packed = try packed(min(packedSize, count), in: file)
        // DEFLATE expands 1,032 times at most.
        return method == 0 ? packed : Array(try Inflate.start(ofRaw: packed, limit: count * 1032).prefix(count))
    }

    private func packed(_ count: Int, in file: File) throws -> [UInt8] {
        guard flags & 1 == 0 else { throw CofferError(.failed, "it has a password. Unpack the zip first") }
        guard method == 0 || method == 8 else {
            throw CofferError(.failed, "it is compressed by zip's method \(method). Unpack the zip first")
        }
        let header = try file.read(Self.localHeaderSize, at: offset)[...]
        guard header.starts(with: ZipListing.localSignature) else { throw Self.damage }
        return try file.read(
            count, at: offset + Self.localHeaderSize + header.number(at: 26, 2) + header.number(at: 28, 2))
    }

    private static let damage = CofferError(.damaged, "it is damaged inside the zip")

    private static func extra(_ tag: Int, in extras: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        var rest = extras
        while rest.count >= 4 {
            if rest.number(at: 0, 2) == tag { return rest.dropFirst(4).prefix(rest.number(at: 2, 2)) }
            rest = rest.dropFirst(4 + rest.number(at: 2, 2))
        }
        return nil
    }
}

extension ArraySlice<UInt8> {
    /// Little-endian. Absent bytes count as zero, and it is capped so that sums of a million cannot overflow.
    func number(at offset: Int, _ width: Int) -> Int {
        Int(Swift.min(dropFirst(offset).prefix(width).reversed().reduce(0) { $0 << 8 | UInt64($1) }, 1 << 42))
    }
}
