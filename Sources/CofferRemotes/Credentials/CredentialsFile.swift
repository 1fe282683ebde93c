import CofferStore
import FoundationEssentials

/// Reads the forms that docs/remotes.md lists. No message repeats any of the file.
enum CredentialsFile {
    private static let largest = 1 << 20

    static func parse(_ bytes: [UInt8]) throws -> Credentials {
        guard bytes.count <= largest, let text = text(of: bytes)?.trimmed else {
            throw StoreError(.other, "the credentials file is not a short text in UTF-8 or UTF-16")
        }
        let lines = text.utf8.split { $0 == 10 || $0 == 13 }.map { String(Substring($0)).trimmed }
            .filter { line in !line.isEmpty && !["#", ";", "//"].contains(where: line.hasPrefix) }
        let credentials =
            lines.first?.hasPrefix("{") == true
            ? try json(lines.joined(separator: "\n")) : try table(lines) ?? chosenSection(of: lines)
        guard
            credentials.hasSecret
                || credentials.hasTrust && credentials[.user] == nil && credentials[.accessKeyID] == nil
        else {
            throw StoreError(
                .other,
                "the credentials file has no password and no secret access key; write lines of user=… and "
                    + "password=…, or access_key_id=… and secret_access_key=…, or for a relay pin=…")
        }
        return credentials
    }

    /// UTF-16 is known by its byte order mark, or else by the zero half of its first character.
    private static func text(of bytes: [UInt8]) -> String? {
        let isBigEndian = bytes.starts(with: [0xfe, 0xff]) || bytes.first == 0
        var text = String(validating: bytes, as: UTF8.self)
        if isBigEndian || bytes.starts(with: [0xff, 0xfe]) || bytes.dropFirst().first == 0 {
            guard bytes.count % 2 == 0 else { return nil }
            let units = stride(from: 0, to: bytes.count, by: 2).map { UInt16(bytes[$0]) << 8 | UInt16(bytes[$0 + 1]) }
            text = String(validating: isBigEndian ? units : units.map(\.byteSwapped), as: UTF16.self)
        }
        guard let text, !text.utf8.contains(0) else { return nil }
        return text.after(prefix: "\u{feff}") ?? text
    }

    private static func json(_ text: String) throws -> Credentials {
        guard let members = try? JSONDecoder().decode(JSONMembers.self, from: Data(text.utf8)) else {
            throw StoreError(.other, "the credentials file starts like JSON, and is not valid JSON")
        }
        return try credentials(from: members.pairs)
    }

    /// The two comma-separated lines that AWS's console offers for download.
    private static func table(_ lines: [String]) throws -> Credentials? {
        let rows = lines.map { $0.parts(between: ",").map { CredentialsLine.unquoted($0.trimmed) ?? $0.trimmed } }
        guard rows.count == 2, rows[0].count > 1, rows[0].count == rows[1].count,
            rows[0].contains(where: { Credentials.Key(anySpelling: $0) == .secretAccessKey })
        else { return nil }
        return try credentials(from: Array(zip(rows[0], rows[1])))
    }

    /// The only section with a secret, or else `[default]`. Lines before any section apply to it too.
    private static func chosenSection(of lines: [String]) throws -> Credentials {
        var sections: [String: [CredentialsLine]] = [:]
        var name = ""
        for line in lines {
            if line.hasPrefix("["), line.hasSuffix("]") {
                name = String(line.dropFirst().dropLast()).trimmed
                name = name.after(prefix: "profile ") ?? name
            } else if let line = CredentialsLine(line) {
                sections[name, default: []].append(line)
            }
        }
        let named = sections.filter { name, lines in
            !name.isEmpty && lines.contains { $0.key == .password || $0.key == .secretAccessKey }
        }
        guard named.count <= 1 || named["default"] != nil else {
            throw StoreError(.other, "the credentials file has several sections and no [default]; keep only one")
        }
        return try section((sections[""] ?? []) + (named["default"] ?? named.first?.value ?? []))
    }

    private static func section(_ lines: [CredentialsLine]) throws -> Credentials {
        var result = try credentials(from: lines.map { ($0.name, $0.value) })
        let isRclone = lines.contains { $0.name == "type" && $0.value == "webdav" }
        if isRclone, lines.contains(where: { $0.name == "pass" }), let obscured = result[.password] {
            result[.password] = try RclonePassword.reveal(obscured)
        }
        let logins = lines.compactMap(\.login)
        if !result.hasSecret, logins.count == 1 { (result[.user], result[.password]) = logins[0] }
        return result
    }

    private static func credentials(from pairs: [(name: String, value: String)]) throws -> Credentials {
        var result = Credentials()
        for (name, value) in pairs where !value.isEmpty {
            guard let key = Credentials.Key(anySpelling: name) else { continue }
            guard result[key] == nil || result[key] == value else {
                throw StoreError(.other, "the credentials file has two different values for \(key.rawValue)")
            }
            result[key] = value
        }
        return result
    }
}
