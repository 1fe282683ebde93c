/// A host's name or number, and a TCP port.
package struct NetworkAddress: Sendable, Hashable, CustomStringConvertible {
    package static let ports = 0...65_535

    /// An IPv6 address has no brackets here.
    package var host: String
    package var port: Int

    package init(host: String, port: Int) { (self.host, self.port) = (host, port) }

    /// Reads `host:port` or `[IPv6]:port`.
    package init?(_ text: String) {
        guard let colon = text.lastIndex(of: ":") else { return nil }
        let (before, digits) = (text[..<colon], text[colon...].dropFirst())
        let isBracketed = before.hasPrefix("[") && before.hasSuffix("]")
        let host = isBracketed ? before.dropFirst().dropLast() : before
        let punctuation = isBracketed ? ".-_:%" : ".-_"
        guard digits.allSatisfy(\.isNumber), let port = Int(digits), Self.ports.contains(port),
            (1...253).contains(host.utf8.count), host.contains(":") == isBracketed,
            host.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || punctuation.contains($0)) })
        else { return nil }
        self.init(host: String(host), port: port)
    }

    package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }
}
