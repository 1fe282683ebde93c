import CofferStore

/// `name=value` or `name: value`, as a shell script, an ini file or a note has it.
struct CredentialsLine {
    let name: String
    let key: Credentials.Key?
    let value: String
    /// The line read as `user:password`, if it can be.
    let login: (user: String, password: String)?

    init?(_ line: String) {
        let line = ["export ", "set ", "$env:", "$Env:"].lazy.compactMap(line.after(prefix:)).first ?? line
        guard let separator = line.unicodeScalars.first(where: { $0 == "=" || $0 == ":" }),
            let (before, after) = line.cut(at: separator)
        else { return nil }
        name = Self.unquoted(before.trimmed) ?? before.trimmed
        key = Credentials.Key(anySpelling: name)
        // A password may hold anything, so only quotes can end it early.
        let bare =
            key == .password
            ? after : after.split(separator: " #", omittingEmptySubsequences: false).first.map(String.init) ?? ""
        value = Self.unquoted(after.trimmed) ?? bare.trimmed
        let isLogin = separator == ":" && !name.isEmpty && after.first?.isWhitespace == false && !after.hasPrefix("//")
        login = isLogin && (key == nil || key == .user) ? (name, after) : nil
    }

    /// What is between quotes, if no more than a comment or a closing mark follows. Escapes are a shell's.
    static func unquoted(_ text: String) -> String? {
        var rest = text.unicodeScalars[...]
        guard let quote = rest.popFirst(), quote == "\"" || quote == "'" else { return nil }
        var inside = ""
        while let scalar = rest.popFirst() {
            if scalar == quote {
                let tail = String(rest).trimmed
                return ["", ";", ","].contains(tail) || tail.hasPrefix("#") ? inside : nil
            }
            let isEscape = quote == "\"" && scalar == "\\" && rest.first.map("\"\\$`".unicodeScalars.contains) == true
            inside.unicodeScalars.append(isEscape ? rest.removeFirst() : scalar)
        }
        return nil
    }
}
