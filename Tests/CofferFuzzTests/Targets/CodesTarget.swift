@testable import CofferImport
@testable import CofferKit

/// An authenticator's export: JSON, CSV, otpauth URIs, or links that hold protobuf.
///
/// No password is given, since the file chooses what deriving a key costs. What is under a seal goes to the same parsers
/// as a plain export.
enum CodesTarget: FuzzTarget {
    static let name = "codes"
    static let sources = ["CofferImport/Codes", "CofferOTP"]

    private struct NoPassword: Error {}

    /// After one of these bytes comes what a link holds, so that it can be changed without its Base64.
    private static let (google, autheris): (UInt8, UInt8) = (1, 2)

    static func madeSeeds() throws -> [[UInt8]] {
        let entry = try CodeEntry(uri: "otpauth://hotp/Bank:ann?secret=JBSWY3DPEHPK3PXP&counter=3&digits=8")
        return [
            [google] + (try GoogleTransfer.field(for: entry)) + [0x10, 1, 0x18, 3, 0x20, 1, 0x28, 9],
            [autheris, 2, 1, 0xbf, 1, 0x41, 1, 0x62, 3, 1, 2, 3, 1, 8, 60, 5, 1, 0x30],
        ]
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        var isSealed = false
        let read = try? CodeImport.read([("file", file(for: input))]) { _ in
            isSealed = true
            throw NoPassword()
        }
        guard let entries = read?.entries, !entries.isEmpty else { return isSealed }
        for entry in entries {
            try check(entry.code(at: 1_700_000_000).count == entry.settings.digits, "an imported entry gives a code")
            _ = (try? entry.assignments(), entry.noteAssignments)
        }
        try check(reimport(CodeExport.uris(entries)) == entries, "entries come back from their URIs as they were")
        let (links, skipped) = CodeExport.googleTransfer(entries)
        if skipped.isEmpty {
            try check(
                reimport(links.joined(separator: "\n")).map(\.secret) == entries.map(\.secret),
                "secrets come back from a transfer as they were")
        }
        return true
    }

    private static func reimport(_ text: String) throws -> [CodeEntry] {
        try CodeImport.read([("export", Array(text.utf8))]) { _ in throw NoPassword() }.entries
    }

    private static func file(for input: [UInt8]) -> [UInt8] {
        let rest = Array(input.dropFirst())
        func link(_ start: String, _ data: [UInt8]) -> [UInt8] { Array((start + LooseBase64.encode(data)).utf8) }
        switch input.first {
        case google: return link("otpauth-migration://offline?data=", rest)
        case autheris:
            let length = [rest.count, rest.count >> 8].map(UInt8.init(truncatingIfNeeded:))
            return link("autheris://import?v=2&data=", [1] + length + length.map { ~$0 } + rest)
        default: return input
        }
    }
}
