/// How codes are made from a secret. Settings that make the same codes are equal.
public struct CodeSettings: Hashable, Sendable {
    /// What moves a code on, and how it is spelled.
    @nonexhaustive public enum Kind: String, Sendable, CaseIterable {
        /// Digits that change with time (RFC 6238).
        case totp
        /// Digits that change with a counter (RFC 4226).
        case hotp
        /// Steam Guard's five characters, which change with time.
        case steam
    }

    /// The hash in the HMAC.
    @nonexhaustive public enum Algorithm: String, Sendable, CaseIterable {
        /// SHA-1, which nearly every service uses.
        case sha1 = "SHA1"
        /// SHA-256.
        case sha256 = "SHA256"
        /// SHA-512.
        case sha512 = "SHA512"
    }

    /// What moves a code on.
    public let kind: Kind
    /// The hash in the HMAC.
    public let algorithm: Algorithm
    /// The length of a code.
    public let digits: Int
    /// The seconds for which a code holds, or nil if it is counter-based.
    public let period: Int?

    /// Takes 6 to 10 digits, and a period of a second or more. What a kind has no use for is ignored: HOTP has no
    /// period, and Steam is always SHA-1, 5 characters and 30 seconds.
    public init(kind: Kind = .totp, algorithm: Algorithm = .sha1, digits: Int = 6, period: Int = 30) throws {
        self.kind = kind
        guard kind != .steam else {
            (self.algorithm, self.digits, self.period) = (.sha1, 5, 30)
            return
        }
        guard (6...10).contains(digits) else { throw CodeError("a code must have 6 to 10 digits, not \(digits).") }
        guard kind == .hotp || period >= 1 else {
            throw CodeError("the period must be 1 second or more, not \(period).")
        }
        (self.algorithm, self.digits, self.period) = (algorithm, digits, kind == .hotp ? nil : period)
    }
}

extension CodeSettings.Kind {
    /// Takes a name in any case.
    package init(named name: String) throws {
        guard let kind = Self(rawValue: name.withoutMargins.lowercased()) else {
            throw unsupported("type", name, known: ["motp", "yandex", "yaotp", "ocra"], "TOTP, HOTP and Steam")
        }
        self = kind
    }
}

extension CodeSettings.Algorithm {
    /// Takes a name in any case, also as `SHA-256`, `HmacSHA256` or Ente's `Algorithm.sha256`.
    package init(named name: String) throws {
        let plain = name.withoutMargins.uppercased().filter { $0 != "-" && $0 != "_" }
        guard let algorithm = Self(rawValue: String(plain.trimmingPrefix("ALGORITHM.").trimmingPrefix("HMAC"))) else {
            throw unsupported("algorithm", plain, known: ["md5", "sha224", "sha384"], "SHA1, SHA256 and SHA512")
        }
        self = algorithm
    }
}

/// Repeats only a name that is `known`, since in a mangled URI any part may be the secret.
private func unsupported(_ what: String, _ name: String, known: [String], _ supported: String) -> CodeError {
    let subject = known.contains(name.lowercased()) ? "the \(what) \(name.uppercased())" : "the \(what)"
    return CodeError("\(subject) is not supported. Coffer has \(supported).")
}
