import CofferStore
import Glibc

/// A server and a path on it. No message about one repeats its text, in which a password may be hiding.
struct WebAddress {
    let isSecure: Bool
    /// In lower case, and in brackets if it is an IPv6 address.
    let host: String
    /// Nil for the scheme's own.
    let port: Int?
    let path: ObjectPath
    let user: String?

    static let passwordInside = StoreError(
        .other, "a location must not hold a password or key; put it in a credentials file")

    private static let securityOfSchemes = [
        "https": true, "webdav": true, "webdavs": true, "davs": true, "http": false, "dav": false,
    ]

    /// Nil if the text has some other scheme, or none.
    init?(_ text: String) throws {
        guard let (scheme, afterScheme) = text.trimmed.cut(at: ":"), let rest = afterScheme.after(prefix: "//"),
            let isSecure = Self.securityOfSchemes[scheme.lowercased()]
        else { return nil }
        let (authority, pathText) = rest.cut(at: "/") ?? (rest, "")
        let pieces = authority.parts(between: "@")
        let user = pieces.dropLast().joined(separator: "@")
        guard user.cut(at: ":") == nil else { throw Self.passwordInside }
        guard let (host, port) = Self.hostAndPort(pieces.last ?? "") else {
            throw authority.contains(":") && pathText.contains("@")
                ? Self.passwordInside : StoreError(.other, "the address has no valid host and port")
        }
        guard !rest.utf8.contains(where: "?#".utf8.contains) else {
            throw StoreError(.other, "the address has a \"?\" or \"#\", like a web page's; in a name, write %3F or %23")
        }
        guard let path = ObjectPath(percentEncoded: pathText) else {
            throw StoreError(.other, "the address has a path with \".\", \"..\" or an escaped slash")
        }
        (self.isSecure, self.host, self.path) = (isSecure, host, path)
        self.port = port == (isSecure ? 443 : 80) ? nil : port
        self.user = user.isEmpty ? nil : user.percentDecoded
    }

    /// The value of the Host header.
    var authority: String { host + (port.map { ":\($0)" } ?? "") }
    var origin: String { (isSecure ? "https://" : "http://") + authority }

    /// Whether requests would cross a network in clear.
    var isExposed: Bool { !isSecure && !isLoopback }

    var isLoopback: Bool {
        var address = in_addr()
        return inet_pton(AF_INET, host, &address) == 1 && UInt32(bigEndian: address.s_addr) >> 24 == 127
            || host == "localhost" || host == "[::1]"
    }

    private static func hostAndPort(_ text: String) -> (String, Int?)? {
        var host = text.lowercased()
        var port: Int?
        if !host.hasSuffix("]"), let colon = host.lastIndex(of: ":") {
            guard let number = UInt16(host[colon...].dropFirst()), number > 0 else { return nil }
            (host, port) = (String(host[..<colon]), Int(number))
        }
        var address = in6_addr()
        let isIPv6 =
            host.hasPrefix("[") && host.hasSuffix("]") && host.isWord(allowing: "[]:.")
            && inet_pton(AF_INET6, String(host.dropFirst().dropLast()), &address) == 1
        return isIPv6 || host.isWord(allowing: "-._") ? (host, port) : nil
    }
}
