import CofferStore

/// A PAM service whose file exists and says how to authenticate.
///
/// Where a file or a kind of rule is missing, libpam quietly uses the service `other`, which nobody chose.
struct PAMService {
    private static let systemFolders = ["/etc/pam.d", "/usr/lib/pam.d"]

    let name: String
    /// Empty for the system's folders.
    let folder: String
    /// Whether the service has account rules of its own.
    let checksAccount: Bool

    init(_ service: String) throws {
        let (path, isPath) = (FilePath(service), service.hasPrefix("/"))
        (name, folder) = isPath ? (path.lastComponent.description, path.parent.description) : (service, "")
        // libpam looks for the name in lower case.
        guard !name.isEmpty, !name.utf8.contains(UInt8(ascii: "/")), name == name.lowercased(),
            !service.utf8.contains(0)
        else { throw PlatformError(.other, "a PAM service is a lower-case name, or the absolute path of such a file") }

        // Releases of libpam may differ on where a file outside the system's folders includes a bare name from.
        let kinds = try Self.kindsOfRules(in: service, folders: isPath ? [] : Self.systemFolders, depth: 0)
        guard kinds.contains("auth") else { throw PlatformError(.other, "the PAM service \(service) has no auth rule") }
        checksAccount = kinds.contains("account")
    }

    /// Follows inclusions, since they may bring in no rule at all.
    private static func kindsOfRules(in name: String, folders: [String], depth: Int) throws -> Set<String> {
        guard depth < 8 else { throw PlatformError(.other, "the PAM service \(name) includes itself") }
        var kinds: Set<String> = []
        for line in try text(of: name, in: folders).split(whereSeparator: \.isNewline) {
            let words = line.prefix { $0 != "#" }.split(whereSeparator: \.isWhitespace).map(String.init)
            guard words.count >= 2 else { continue }
            let kind = String(words[0].lowercased().drop { $0 == "-" })
            if kind == "@include" {
                kinds.formUnion(try kindsOfRules(in: words[1], folders: folders, depth: depth + 1))
            } else if words.count >= 3, words[1].lowercased() == "include" {
                kinds.formUnion(try kindsOfRules(in: words[2], folders: folders, depth: depth + 1).intersection([kind]))
            } else {
                kinds.insert(kind)
            }
        }
        return kinds
    }

    private static func text(of name: String, in folders: [String]) throws -> String {
        let paths = name.hasPrefix("/") ? [FilePath(name)] : folders.map { FilePath($0) / name }
        guard let usual = paths.first else {
            throw PlatformError(.other, "a PAM service that is given by its path must include \(name) by its path too")
        }
        do {
            for path in paths {
                if let bytes = try Disk.real.contents(of: path, limit: 1 << 20) {
                    return String(decoding: bytes, as: UTF8.self)
                }
            }
        } catch let error as SystemError {
            throw PlatformError(.other, error.description)
        }
        throw PlatformError(.other, "there is no PAM service file \(usual)")
    }
}
