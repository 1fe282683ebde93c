import CofferStore

/// A PAM service whose file exists and says how to authenticate.
///
/// Where a file or a kind of rule is missing, libpam quietly uses the service `other`, which nobody chose.
struct PAMService {
    private static let systemFolders = ["/etc/pam.d", "/usr/lib/pam.d"]

    let name: String
    /// Empty for the system's folders.
    let folder: String
    /// Whether the file has account rules of its own.
    let checksAccount: Bool

    init(_ service: String) throws {
        let (path, isPath) = (FilePath(service), service.hasPrefix("/"))
        (name, folder) = isPath ? (path.lastComponent.description, path.parent.description) : (service, "")
        // libpam looks for the name in lower case.
        guard !name.isEmpty, !name.utf8.contains(UInt8(ascii: "/")), name == name.lowercased(),
            !service.utf8.contains(0)
        else { throw PlatformError(.other, "a PAM service is a lower-case name, or the absolute path of such a file") }

        guard let text = try Self.text(of: name, in: isPath ? [folder] : Self.systemFolders) else {
            throw PlatformError(.other, "there is no PAM service \(service)")
        }
        let rules = text.lowercased().split(whereSeparator: \.isNewline).map {
            $0.split(whereSeparator: \.isWhitespace)
        }
        let kinds = rules.compactMap(\.first).map { $0.drop { $0 == "-" } }
        let included = rules.filter { $0.first == "@include" }.compactMap { $0.dropFirst().first }
        guard kinds.contains("auth") || !included.isEmpty else {
            throw PlatformError(.other, "the PAM service \(service) has no auth rule")
        }
        checksAccount = kinds.contains("account") || included.contains { $0.hasSuffix("account") }
    }

    private static func text(of name: String, in folders: [String]) throws -> String? {
        do {
            for folder in folders {
                if let bytes = try Disk.real.contents(of: FilePath(folder) / name, limit: 1 << 20) {
                    return String(decoding: bytes, as: UTF8.self)
                }
            }
            return nil
        } catch let error as SystemError {
            throw PlatformError(.other, error.description)
        }
    }
}
