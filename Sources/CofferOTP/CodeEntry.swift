import CofferCrypto

/// One account's sign-in codes: its names, its secret, and how its owner filed it.
public struct CodeEntry: Sendable, Equatable {
    /// The service, or an empty string. White space around it is dropped.
    public var issuer: String { didSet { issuer = issuer.withoutMargins } }
    /// The user's name at the service, or an empty string. White space around it is dropped.
    public var account: String { didSet { account = account.withoutMargins } }
    /// The key.
    public var secret: CodeSecret
    /// How codes are made.
    public var settings: CodeSettings { didSet { if settings.kind != .hotp { counter = 0 } } }
    /// The counter of the current HOTP code. It is held at 0 for other kinds, and never goes below 0.
    public var counter: Int { didSet { counter = settings.kind == .hotp ? max(counter, 0) : 0 } }
    /// The groups, tags or folders that it is in.
    public var groups: [String] = []
    /// Free text.
    public var note = ""
    /// Whether it is a favourite.
    public var isPinned = false
    /// Whether it is in the trash.
    public var isTrashed = false

    /// An entry in no group, with no note.
    public init(issuer: String, account: String, secret: CodeSecret, settings: CodeSettings, counter: Int = 0) {
        self.issuer = issuer.withoutMargins
        self.account = account.withoutMargins
        self.secret = secret
        self.settings = settings
        self.counter = settings.kind == .hotp ? max(counter, 0) : 0
    }

    /// The code at a time in seconds since 1970; an earlier time counts as 0. HOTP uses `counter` instead.
    public func code(at unixTime: Int) -> String {
        let step = settings.period.map { max(unixTime, 0) / $0 } ?? counter
        var key = secret.bytes
        defer { key.wipe() }
        let tag = hash.tag(for: withUnsafeBytes(of: UInt64(step).bigEndian, Array.init), under: key)
        var value = tag[Int(tag[tag.count - 1] & 15)...].prefix(4).reduce(0) { $0 << 8 | Int($1) } & 0x7fff_ffff

        let alphabet = Array(settings.kind == .steam ? "23456789BCDFGHJKMNPQRTVWXY" : "0123456789")
        let lowestFirst = (0..<settings.digits).map { _ in
            defer { value /= alphabet.count }
            return alphabet[value % alphabet.count]
        }
        return settings.kind == .steam ? String(lowestFirst) : String(lowestFirst.reversed())
    }

    /// How long the code at that time still holds, from the period down to 1. Nil for HOTP.
    public func secondsLeft(at unixTime: Int) -> Int? {
        settings.period.map { $0 - max(unixTime, 0) % $0 }
    }

    private var hash: HashFunction {
        switch settings.algorithm {
        case .sha1: .sha1
        case .sha256: .sha256
        case .sha512: .sha512
        }
    }
}

extension String {
    /// By scalars, so that an accent that follows a space is not dropped with it.
    package var withoutMargins: String {
        let scalars = unicodeScalars
        guard let first = scalars.firstIndex(where: { !$0.properties.isWhitespace }),
            let last = scalars.lastIndex(where: { !$0.properties.isWhitespace })
        else { return "" }
        return String(scalars[first...last])
    }
}
