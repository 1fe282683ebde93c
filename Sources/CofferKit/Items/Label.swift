/// Checks the short texts that a user gives an item, and brings them to one spelling.
enum Label {
    static let longestName = 255
    static let longestText = 16_384

    /// A tag, a type or a field's name.
    static func name(_ typed: String, of what: String) throws -> String {
        let name = try text(typed, of: what, limit: longestName)
        guard !name.isEmpty else { throw CofferError(.invalid, "a \(what) cannot be empty.") }
        return name
    }

    static func text(_ typed: String, of what: String, limit: Int = longestText) throws -> String {
        let text = typed.trimmed.composed
        guard text.unicodeScalars.count <= limit else {
            throw CofferError(.invalid, "a \(what) can have \(limit) characters at most.")
        }
        return text
    }

    /// Another app's tags, cut to what a tag here can be.
    static func fitting(_ tags: [String]) -> [String] {
        tags.map { String(String.UnicodeScalarView($0.trimmed.composed.unicodeScalars.prefix(longestName))) }
            .filter { !$0.isEmpty }
    }

    /// Folders with one slash between them, and none at either end.
    static func folder(_ typed: String) throws -> String {
        let names = components(ofFolder: typed).map(\.trimmed).filter { !$0.isEmpty && $0 != "." }
        guard !names.contains("..") else { throw CofferError(.invalid, "a folder cannot be named \"..\".") }
        return try text(names.joined(separator: "/"), of: "folder")
    }

    /// The folders or albums that hold one, from the top, and then itself.
    static func lineage(of path: String) -> [String] {
        let names = components(ofFolder: path)
        return names.indices.map { names[...$0].joined(separator: "/") }
    }

    /// Split by bytes: a slash that a combining mark follows is still a slash.
    static func components(ofFolder folder: String) -> [String] {
        folder.utf8.split(separator: UInt8(ascii: "/")).map { String(decoding: $0, as: UTF8.self) }
    }
}
