import Glibc

/// Recognises formats by the marks at the start of a file.
struct FileSignature {
    private let head: [UInt8]

    init(_ head: [UInt8]) { self.head = head }

    /// The media type's name, or nil if no mark is known. Marks made of letters are checked further, since a note
    /// can start with the same ones.
    var typeName: String? {
        if has("%PDF-") { return "application/pdf" }
        if let known = Self.prefixes.first(where: { head.starts(with: $0.bytes) }) { return known.name }
        if has("II*\0") || has("MM\0*") || has("II+\0") || has("MM\0+") {
            return has("CR\u{2}", at: 8) ? "image/x-canon-cr2" : "image/tiff"
        }
        if has("GIF87a") || has("GIF89a"), !PlainTextCheck.accepts(head) { return "image/gif" }
        if has("BM"), has("\0\0\0", at: 15), [12, 40, 52, 56, 108, 124].contains(head[14]) { return "image/bmp" }
        if has("RIFF"), has("WEBP", at: 8) { return "image/webp" }
        if has("RIFF"), has("AVI ", at: 8) { return "video/x-msvideo" }
        if has("RIFF"), has("WAVE", at: 8) { return "audio/wav" }
        if has("\0"), has("ftyp", at: 4) { return isoMediaName }
        if has("\0"), has("moov", at: 4) || has("wide", at: 4) { return "video/quicktime" }
        if head.starts(with: [0x1A, 0x45, 0xDF, 0xA3]) {
            return offset(of: "webm") == nil ? "video/x-matroska" : "video/webm"
        }
        if has("PK\u{3}\u{4}") { return zipName }
        if has("ustar\0", at: 257) || has("ustar  \0", at: 257) { return "application/x-tar" }
        if has("{\\rtf") { return "application/rtf" }
        if MailCheck.accepts(head) { return "message/rfc822" }
        return isPDFAfterStrayBytes ? "application/pdf" : nil
    }

    private static let prefixes: [(bytes: [UInt8], name: String)] = [
        ([0xFF, 0xD8, 0xFF], "image/jpeg"),
        ([0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A], "image/png"),
        ([0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1], "application/x-ole-storage"),
        ([0x1F, 0x8B, 0x08], "application/gzip"),
    ]

    /// PDF readers accept a header anywhere in the first kilobyte. Text that only mentions one has no line break
    /// after it, or no object.
    private var isPDFAfterStrayBytes: Bool {
        guard let start = offset(of: "%PDF-"), start < 1024, has(".", at: start + 6) else { return false }
        let endsLine = has("\n", at: start + 8) || has("\r", at: start + 8) || !PlainTextCheck.accepts(head)
        return endsLine && offset(of: " obj", from: start) != nil
    }

    private var isoMediaName: String {
        let boxEnd = min(head.count, Int(head[2]) << 8 | Int(head[3]))
        func hasBrand(_ brands: StaticString...) -> Bool {
            stride(from: 8, to: boxEnd, by: 4).contains { offset in brands.contains { has($0, at: offset) } }
        }
        if hasBrand("avif", "avis") { return "image/avif" }
        if hasBrand("heic", "heix", "heim", "heis", "hevc", "hevx") { return "image/heic" }
        if hasBrand("mif1", "msf1") { return "image/heif" }
        if hasBrand("crx ") { return "image/x-canon-cr3" }
        if has("M4A ", at: 8) || has("M4B ", at: 8) { return "audio/mp4" }
        return has("qt  ", at: 8) ? "video/quicktime" : "video/mp4"
    }

    private var zipName: String {
        let openDocument = "application/vnd.oasis.opendocument."
        if has("mimetypeapplication/vnd.oasis.opendocument.", at: 30) {
            let kinds = ["text", "spreadsheet", "presentation", "graphics"]
            let rest = head.dropFirst(38 + openDocument.utf8.count)
            if let kind = kinds.first(where: { rest.starts(with: $0.utf8) }) { return openDocument + kind }
        }
        let officeXML = "application/vnd.openxmlformats-officedocument"
        let names = zipEntryNames
        func hasEntry(_ prefix: String) -> Bool { names.contains { $0.starts(with: prefix.utf8) } }
        if hasEntry("word/") { return officeXML + ".wordprocessingml.document" }
        if hasEntry("xl/") { return officeXML + ".spreadsheetml.sheet" }
        if hasEntry("ppt/") { return officeXML + ".presentationml.presentation" }
        // The entry that tells which kind it is can lie beyond the head.
        let isOffice = hasEntry("[Content_Types].xml") || hasEntry("_rels/") || hasEntry("docProps/")
        return isOffice ? officeXML : "application/zip"
    }

    /// The start of each name in the local headers that the head holds.
    private var zipEntryNames: [ArraySlice<UInt8>] {
        sequence(first: 0) { offset(of: "PK\u{3}\u{4}", from: $0 + 1) }.map { head.dropFirst($0 + 30).prefix(32) }
    }

    private func has(_ mark: StaticString, at offset: Int = 0) -> Bool {
        mark.withUTF8Buffer { head.dropFirst(offset).starts(with: $0) }
    }

    private func offset(of mark: StaticString, from start: Int = 0) -> Int? {
        head.withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress else { return nil }
            var next = start
            while next < bytes.count, let hit = memchr(base + next, Int32(mark.utf8Start.pointee), bytes.count - next) {
                let found = UnsafeRawPointer(hit) - base
                if has(mark, at: found) { return found }
                next = found + 1
            }
            return nil
        }
    }
}
