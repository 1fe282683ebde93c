extension CodeEntry {
    /// Reads `otpauth://TYPE/LABEL?secret=…`, or `steam://SECRET`. A type or algorithm that Coffer does not have is
    /// an error, never a default.
    public init(uri text: String) throws {
        guard text.utf8.count <= LooseURI.longest else { throw CodeError("the URI is longer than 1 MiB.") }
        guard let uri = LooseURI(text), ["otpauth", "steam"].contains(uri.scheme) else {
            throw CodeError("this is not an otpauth:// or steam:// URI.")
        }
        guard uri.scheme == "otpauth" else {
            let secret = try CodeSecret(base32: LooseURI.decode(uri.host[...]))
            self.init(issuer: "", account: "", secret: secret, settings: try CodeSettings(kind: .steam))
            return
        }
        guard let secret = uri["secret"] else { throw CodeError("the URI has no secret.") }
        let (issuer, account) = uri.names
        let settings = try uri.settings(issuer: issuer)
        let counter = settings.kind == .hotp ? try uri.number("counter") ?? 0 : 0
        guard counter >= 0 else { throw CodeError("the counter is negative.") }
        self.init(
            issuer: issuer, account: account, secret: try CodeSecret(base32: secret), settings: settings,
            counter: counter)
    }

    /// An otpauth URI, which holds the secret. It reads back to the same names, secret, settings and counter.
    public var uri: String {
        // Without an issuer, a leading colon keeps one in the account from being read as the separator.
        let hasPrefix = !issuer.isEmpty || account.utf8.contains(UInt8(ascii: ":"))
        let label = (hasPrefix ? LooseURI.encode(issuer) + ":" : "") + LooseURI.encode(account)
        return "otpauth://\(settings.kind.rawValue)/\(label)?secret=\(secret.base32)"
            + (issuer.isEmpty ? "" : "&issuer=\(LooseURI.encode(issuer))")
            + "&algorithm=\(settings.algorithm.rawValue)&digits=\(settings.digits)"
            + (settings.period.map { "&period=\($0)" } ?? "&counter=\(counter)")
    }
}

extension LooseURI {
    /// The issuer and the account of an otpauth URI. The `issuer` parameter wins over the label's prefix.
    package var names: (issuer: String, account: String) {
        let (issuer, label) = (self["issuer"], Array(Self.decode(path[...]).utf8)[...])
        func text(_ bytes: ArraySlice<UInt8>) -> String { String(decoding: bytes, as: UTF8.self) }

        if let issuer, label.starts(with: "\(issuer):".utf8) {
            return (issuer, text(label.dropFirst(issuer.utf8.count + 1)))
        }
        if case (let head, let tail?) = path[...].cut(at: ":") {
            return (issuer ?? Self.decode(head), Self.decode(tail))
        }
        if case (let head, let tail?) = label.cut(at: ":") { return (issuer ?? text(head), text(tail)) }
        return (issuer ?? "", text(label))
    }

    fileprivate func settings(issuer: String) throws -> CodeSettings {
        let kind = try CodeSettings.Kind(named: Self.decode(host[...]))
        // KeePassXC, Stratum and others each have a way to mark a `totp` URI as Steam's.
        let isMarked =
            self["encoder"]?.lowercased() == "steam" || has("steam")
            || (issuer.lowercased() == "steam" && self["digits"] == "5")
        if kind == .steam || (kind == .totp && isMarked) { return try CodeSettings(kind: .steam) }
        return try CodeSettings(
            kind: kind, algorithm: self["algorithm"].map(CodeSettings.Algorithm.init(named:)) ?? .sha1,
            digits: number("digits") ?? 6, period: kind == .hotp ? 30 : number("period") ?? 30)
    }

    fileprivate func number(_ name: String) throws -> Int? {
        guard let text = self[name] else { return nil }
        guard let number = Int(text) else { throw CodeError("\"\(name)\" is not a whole number, or is too large.") }
        return number
    }
}
