import CZlib

@testable import CofferKit

/// Files in one input, each after a line such as `=== notes/a.md`. They are packed afresh for each run, so that a
/// change to one is not stopped by its checksum.
struct Packing {
    var files: [(name: String, bytes: [UInt8])] = []

    init(_ input: [UInt8]) {
        for line in input.split(separator: 0x0a, omittingEmptySubsequences: false) {
            if line.starts(with: "=== ".utf8) {
                files.append((Array(line.dropFirst(4)).string, []))
            } else if let last = files.indices.last {
                files[last].bytes += (files[last].bytes.isEmpty ? [] : [0x0a]) + line
            }
        }
    }

    var tar: [UInt8] {
        var tar: [UInt8] = []
        for (name, bytes) in files {
            tar += TarWriter.headers(for: name, size: bytes.count, modified: 1_700_000_000) + bytes
            tar += repeatElement(0, count: TarHeader.padding(after: bytes.count))
        }
        return tar + repeatElement(0, count: TarHeader.blockSize)
    }

    /// - Parameter isStreamed: Whether each file is deflated, with its sizes after it.
    func zip(isStreamed: Bool) -> [UInt8] {
        func fields(_ width: Int, _ numbers: Int...) -> [UInt8] {
            numbers.flatMap { number in (0..<width).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) } }
        }
        func record(_ mark: Int, _ parts: [UInt8]...) -> [UInt8] { fields(2, 0x4b50, mark) + parts.joined() }
        var (body, directory) = ([UInt8](), [UInt8]())
        for (path, bytes) in files {
            let (name, way) = (Array(path.utf8), isStreamed ? 8 : 0)
            let packed = isStreamed ? [1] + fields(2, bytes.count, ~bytes.count) + bytes : bytes
            let start = fields(2, 20, way, way, 0x6000, 0x5821)
            let sizes = fields(4, Int(crc32_z(0, bytes, bytes.count)), packed.count, bytes.count)
            // A time, and the sizes in 64 bits.
            let extras =
                fields(2, 0x5455, 5) + [1, 0, 0, 0, 0x65] + fields(2, 1, 16) + fields(8, bytes.count, packed.count)
            let lengths = fields(2, name.count, extras.count)
            directory += record(
                0x0201, fields(2, 20), start, sizes, lengths, fields(2, 0, 0, 0), fields(4, 0, body.count), name, extras
            )
            body += record(0x0403, start, sizes, lengths, name, extras, packed)
            if isStreamed { body += record(0x0807, sizes) }
        }
        let wideEnd =
            record(
                0x0606, fields(8, 44), fields(4, 0, 0, 0),
                fields(8, files.count, files.count, directory.count, body.count))
            + record(0x0706, fields(4, 0), fields(8, body.count + directory.count), fields(4, 1))
        let end = record(
            0x0605, fields(2, 0, 0, files.count, files.count), fields(4, directory.count, body.count), [0, 0])
        return body + directory + (isStreamed ? wideEnd : []) + end
    }
}
