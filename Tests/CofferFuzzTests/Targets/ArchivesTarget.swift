import CofferStore
import CofferTestSupport

@testable import CofferImport
@testable import CofferKit

/// A zip, a tar or a mailbox, whose every member is read.
enum ArchivesTarget: FuzzTarget {
    static let name = "archives"
    static let sources = ["CofferImport/Archives", "CofferKit/Tar", "CofferKit/Mail/Mailbox.swift"]

    static func madeSeeds() -> [[UInt8]] {
        let packing = Packing(Array("=== a.md\nOne\n=== Größe/manifest.json\n{}".utf8))
        let message = "From a@example.org Mon Jan  1 09:30:00 2024\nContent-Type: text/plain\n\nOne\n\n"
        return [
            packing.tar, packing.zip(isStreamed: false), packing.zip(isStreamed: true),
            packing.zip(isStreamed: true).dropLast(150), Array((message + message).utf8),
        ]
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        let archive = withTarChecksums(input)
        let file = HeldFile(content: archive)
        if var mailbox = try CofferKit.Mailbox(file) {
            var joined: [UInt8] = []
            while !mailbox.isFinished {
                for message in try mailbox.nextMessages() { joined += try message.bytes(archive.count, at: 0) }
            }
            try check(joined == archive, "a mailbox's messages hold all of it")
            return true
        }
        if let listing = try? TarListing(file, monitor: Monitor()) {
            for (path, member) in listing.members {
                try check(isConfined(path), "no path leads outside a tar")
                try check(member.offset + member.header.size <= archive.count, "a member lies inside its tar")
                _ = try? listing.open(path).stamp()
            }
            _ = try? TarSource(file, monitor: Monitor()).manifests()
        }

        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        guard let tree = try? FileTree(scratch.write("archive", archive)), !tree.isOneFile else { return false }
        var hasRead = false
        for member in tree.members {
            try check(isConfined(member.path), "no path leads outside an archive")
            _ = member.opening()
            guard let bytes = try? member.bytes(allowingCut: true) else { continue }
            try check(bytes.count <= member.size, "a member unpacks to no more than its listed size")
            hasRead = true
        }
        return hasRead
    }

    private static func isConfined(_ path: String) -> Bool {
        path.utf8.first != 0x2f && !path.utf8.split(separator: 0x2f).contains { $0.elementsEqual("..".utf8) }
    }

    /// Mends the checksum of each block that has a tar header's mark.
    private static func withTarChecksums(_ input: [UInt8]) -> [UInt8] {
        var bytes = input
        for start in stride(from: 0, through: bytes.count - 512, by: 512)
        where bytes[(start + 257)...].starts(with: "ustar".utf8) {
            bytes.replaceSubrange(start + 148..<start + 156, with: "        ".utf8)
            let digits = String(bytes[start..<start + 512].reduce(0) { $0 + Int($1) }, radix: 8).utf8
            bytes.replaceSubrange(start + 148..<start + 148 + digits.count, with: digits)
        }
        return bytes
    }
}
