import CofferKit
import CofferOTP

/// Text with a link on each line: otpauth and steam URIs, and transfer links, in any mix. A QR code's text is a list of
/// one.
enum LinkList {
    private static let schemes = ["otpauth", "steam", "otpauth-migration", "autheris"]
    /// Each can inflate to a megabyte.
    private static let mostAutherisLinks = 64

    /// Nil if no line is a link. Throws if every one is a transfer link that cannot be read.
    static func read(_ text: String) throws -> CodeFile? {
        let lines = lines(of: text)
        guard lines.contains(where: { scheme(of: $0) != nil }) else { return nil }
        guard lines.count(where: { scheme(of: $0) == "autheris" }) <= mostAutherisLinks else {
            throw CofferError(.invalid, "it has more than \(mostAutherisLinks) Autheris links.")
        }
        var (file, failures) = (CodeFile(), [CofferError]())
        for line in lines {
            do {
                try add(line, to: &file)
            } catch {
                failures.append(CofferError(error))
                file.records.append(.unusable(issuer: "", account: "", reason: "\(CofferError(error))"))
            }
            try CodeFile.check(count: max(file.records.count, file.parts.count))
        }
        if let first = failures.first, failures.count == lines.count { throw first }
        return file
    }

    private static func add(_ line: String, to file: inout CodeFile) throws {
        func found(_ format: String, _ records: [CodeRecord]) {
            if !file.formats.contains(format) { file.formats.append(format) }
            file.records += records
        }
        switch LooseURI(line).map({ ($0.scheme, $0) }) {
        case ("otpauth-migration", let link)?:
            let (records, part) = try GoogleTransfer.read(data(in: link, of: GoogleTransfer.name))
            found(GoogleTransfer.name, records)
            file.parts.append(part)
        case ("autheris", let link)?:
            found(Autheris.name, try Autheris.records(inLink: data(in: link, of: Autheris.name), version: link["v"]))
        case ("otpauth", let uri)?, ("steam", let uri)?:
            // Without a secret in its place, the label may be where the secret went.
            let (issuer, account) = uri["secret"] == nil ? ("", "") : uri.names
            let record = CodeRecord(issuer: issuer, account: account, exact: true) {
                try Ente.entry(CodeEntry(uri: line), filedAs: uri)
            }
            found(Ente.wrote(uri) ? Ente.name : "otpauth URIs", [record])
        default:
            file.records.append(
                .unusable(issuer: "", account: "", reason: "the line is not an otpauth:// URI, or is too long."))
        }
    }

    private static func data(in link: LooseURI, of app: String) throws -> [UInt8] {
        // A space was a plus sign, before some program decoded the link as a form.
        guard let text = link["data", keepingPlus: true],
            let data = LooseBase64.decode(text.replacing(" ", with: "+"))
        else { throw CofferError.damagedExport(of: app) }
        return data
    }

    private static func scheme(of line: String) -> String? {
        let start = String(decoding: line.utf8.prefix(20), as: UTF8.self).lowercased()
        return schemes.first { start.utf8.starts(with: "\($0)://".utf8) }
    }

    /// Without blank lines and comments, and no more of them than one past what an import takes.
    private static func lines(of text: String) -> [String] {
        var (lines, rest) = ([String](), Array(text.utf8)[...])
        while !rest.isEmpty, lines.count <= CodeImport.mostEntries {
            let bytes = rest.prefix { $0 != 0x0a && $0 != 0x0d }
            rest = rest.dropFirst(bytes.count + 1)
            // Files that were joined have a byte order mark inside, and zbar puts a prefix on what it scans.
            let line = String(decoding: bytes, as: UTF8.self).trimmingPrefix("\u{feff}").trimmingPrefix("QR-Code:")
            if case let line = String(line).withoutMargins, !line.isEmpty, !line.hasPrefix("#") {
                lines += links(in: line)
            }
        }
        return lines
    }

    /// Ente also takes lists with commas between the URIs.
    private static func links(in line: String) -> [String] {
        let pieces = Array(line.utf8).split(
            separator: UInt8(ascii: ","), maxSplits: CodeImport.mostEntries, omittingEmptySubsequences: false)
        var links: [String] = []
        for piece in pieces.map({ String(decoding: $0, as: UTF8.self) }) {
            if links.isEmpty || scheme(of: piece.withoutMargins) != nil {
                links.append(piece.withoutMargins)
            } else {
                links[links.count - 1] += "," + piece
            }
        }
        return links
    }
}
