import CofferMessages
import CofferStore
import Glibc

/// Finds where the messages of an mbox begin, a window at a time. It looks at nothing in them: a worker does that.
struct Mailbox {
    private static let window = 1 << 20
    /// How much is looked at on either side of a "From " line's start.
    private static let margin = 2048

    private let file: any ReadableFile
    let stamp: FileStamp
    private var (start, scanned) = (0, 1)

    /// Where the first "From " is, if it opens the file or follows the byte order mark that an editor has put there.
    static func start(in head: [UInt8]) -> Int? {
        let start = head.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0
        return head[start...].starts(with: "From ".utf8) ? start : nil
    }

    /// Nil unless the file begins as a mailbox does.
    init?(_ file: any ReadableFile) throws {
        let head = try file.bytes(Self.margin, at: 0)
        guard let first = Self.start(in: head), Self.beginsMessage(head, at: first) else { return nil }
        (self.file, stamp) = (file, try file.stamp())
    }

    var isFinished: Bool { start == stamp.size }

    /// The messages that end in the next window. End to end, all of them are the whole file.
    mutating func nextMessages() throws -> [Message] {
        let base = max(0, scanned - Self.margin)
        let bytes = try file.bytes(scanned - base + Self.window + Self.margin, at: base)
        guard try file.stamp() == stamp else { throw Self.changed }
        let end = min(scanned + Self.window, stamp.size)
        guard bytes.count >= end - base else { throw Self.changed }
        var cuts: [Int] = []
        bytes.withUnsafeBytes { buffer in
            guard let first = buffer.baseAddress else { return }
            var offset = scanned - base
            while let hit = memchr(first + offset, Int32(UInt8(ascii: "F")), end - base - offset) {
                let index = UnsafeRawPointer(hit) - first
                if buffer[index - 1] == 0x0A, Self.beginsMessage(bytes, at: index) { cuts.append(base + index) }
                offset = index + 1
            }
        }
        if end == stamp.size { cuts.append(end) }
        let ranges = zip([start] + cuts, cuts).map { $0..<$1 }
        (start, scanned) = (cuts.last ?? start, end)
        return ranges.map { Message(slice: FileSlice(whole: file, range: $0, path: file.path), whole: stamp) }
    }

    /// Mailboxes quote other lines that begin so, but a single message saved with its envelope does not. So a header
    /// field must follow, and it must not be the first line of a MIME part, as that of an attached message can be.
    private static func beginsMessage(_ bytes: [UInt8], at index: Int) -> Bool {
        guard bytes[index...].starts(with: "From ".utf8) else { return false }
        let after = bytes[index...].prefix(margin).split(separator: 0x0A, maxSplits: 1)
        guard after.count == 2, MailLine.isEnvelope(after[0]), MailLine.fieldName(after[1]) != nil else { return false }
        let before = bytes[..<index].suffix(margin).split(separator: 0x0A, omittingEmptySubsequences: false).dropLast(2)
        let header = before.reversed().prefix { $0.first == 0x20 || $0.first == 0x09 || MailLine.fieldName($0) != nil }
        return !header.contains { MailLine.fieldName($0) == "content-type" }
            || before.dropLast(header.count).last?.starts(with: "--".utf8) != true
    }

    private static let changed = CofferError(.failed, "it changed while it was being read")

    /// One message, which cannot be stored once its mailbox has changed.
    struct Message: ReadableFile {
        let slice: FileSlice
        let whole: FileStamp

        var path: FilePath { slice.path }

        func stamp() throws -> FileStamp {
            guard try slice.whole.stamp() == whole else { throw Mailbox.changed }
            return FileStamp(size: slice.range.count, modified: whole.modified)
        }

        func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int {
            try slice.fill(buffer, from: offset)
        }
    }
}
