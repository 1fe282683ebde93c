import CofferStore

/// The one way in which a value in a target may be written.
enum Spelling {
    case hex(bytes: Int)
    case number
    case key
    /// An object's key with `%2F` for each slash.
    case escapedKey
    /// The same, with a slash at its end.
    case escapedFolder
    /// The name of a file that the viewer's page loads.
    case viewerFile

    static let inPaths: [String: Spelling] = [
        "id": .hex(bytes: 16), "guest": .hex(bytes: 32), "key": .key, "file": .viewerFile,
    ]

    /// Nil if it is not spelt so.
    func value(of text: String) -> String? {
        switch self {
        case .hex(let count): [UInt8](hex: text.utf8)?.count == count ? text : nil
        case .number: Int(text).map { $0 >= 0 && String($0) == text } == true ? text : nil
        case .key: Self.isKey(text) ? text : nil
        case .escapedKey: text.contains("/") ? nil : Self.key.value(of: text.replacing("%2F", with: "/"))
        case .escapedFolder:
            text.hasSuffix("%2F") ? Self.escapedKey.value(of: String(text.dropLast(3))).map { $0 + "/" } : nil
        case .viewerFile: embeddedFiles[text] != nil && !text.hasSuffix(".html") ? text : nil
        }
    }

    private static func isKey(_ text: String) -> Bool {
        let names = text.split(separator: "/", omittingEmptySubsequences: false)
        return text.utf8.count <= 255 && text.utf8.allSatisfy("abcdefghijklmnopqrstuvwxyz0123456789._-/".utf8.contains)
            && names.count <= 8 && !names.contains { ["", ".", ".."].contains($0) }
    }
}
