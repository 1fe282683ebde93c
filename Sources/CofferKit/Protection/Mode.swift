/// How careful one device is with a space. Each mode adds to the one before.
public struct Mode: Hashable, Comparable, Sendable, LosslessStringConvertible {
    private let rank: Int

    /// No more rules than the marks give.
    public static let home = Mode(rank: 0)
    /// Every export, share and backup needs the passphrase again.
    public static let away = Mode(rank: 1)
    /// They are refused, and unlocking also needs the PAM service, if one is set.
    public static let travel = Mode(rank: 2)
    /// Thumbnails, previews and search snippets are hidden too.
    public static let maximum = Mode(rank: 3)

    package static let names = ["home", "away", "travel", "maximum"]

    private init(rank: Int) { self.rank = rank }

    /// Takes a mode's name, in any case.
    public init?(_ name: String) {
        guard let rank = Self.names.firstIndex(of: name.lowercased()) else { return nil }
        self.rank = rank
    }

    /// Its name.
    public var description: String { Self.names[rank] }

    /// The stricter mode is the greater.
    public static func < (left: Mode, right: Mode) -> Bool { left.rank < right.rank }
}

extension Space {
    /// This device's mode.
    public func mode() throws -> Mode { try withState { try $0.rules.device.mode } }

    /// Changes this device's mode. A looser one needs the passphrase again: see `confirm`.
    public func setMode(_ mode: Mode) throws { try set(Setting.mode.name, to: mode.description) }
}
