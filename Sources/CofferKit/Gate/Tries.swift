import CofferCrypto
import CofferStore

/// A vault's bucket of passphrase tries. It does no I/O.
struct Tries: Equatable {
    static let most = 5
    private static let minute = 60_000

    private(set) var left = most
    /// The failures since the bucket was last full.
    private var failures = 0
    /// How often, since then, a hidden space's phrase has got past an empty bucket.
    private(set) var passes = 0
    /// When the next try began to drip in, on the clock of one boot. A full bucket keeps no time.
    private var bootID: [UInt8] = []
    private var since = 0
    /// Changes with every wrong entry. A space that has just been recovered gets past an empty bucket while it stays.
    private(set) var round = Identifier<Tries>.random()

    /// Ten minutes up to the fifth failure, and ten more for each further one, up to an hour.
    private var interval: Int { min(6, max(1, failures - Self.most + 1)) * 10 * Self.minute }

    /// What stands in for a record that is lost: the right passphrase still opens, and a wrong one gains nothing.
    static func last(bootID: [UInt8], uptime: Int) -> Tries {
        Tries(left: 1, failures: most, bootID: bootID, since: uptime)
    }

    /// Of the time across a restart, only what the new boot clock has counted is believed.
    func refilled(bootID: [UInt8], uptime: Int) -> Tries {
        guard left < Self.most else { return self }
        var next = self
        if bootID != self.bootID || uptime < since { (next.bootID, next.since) = (bootID, 0) }
        let gained = (uptime - next.since) / interval
        guard gained < Self.most - left else { return Tries(round: round) }
        (next.left, next.since) = (left + gained, next.since + gained * interval)
        return next
    }

    func minutesToNext(uptime: Int) -> Int { max(1, (since + interval - uptime + Self.minute - 1) / Self.minute) }

    /// The bucket has just been refilled.
    mutating func spend(asFailure: Bool, bootID: [UInt8], uptime: Int) {
        if asFailure { round = .random() }
        guard left > 0 else { return }
        if left == Self.most { (self.bootID, since) = (bootID, uptime) }
        (left, failures) = (left - 1, failures + (asFailure ? 1 : 0))
    }

    mutating func pass() { passes += 1 }

    func encode(to writer: inout ByteWriter) {
        for number in [left, failures, passes, since] { writer.number(number) }
        writer.counted(bootID)
        writer.id(round)
    }
}

extension Tries {
    init(from reader: inout ByteReader) throws {
        (left, failures) = (min(Self.most, try reader.number()), try reader.number())
        (passes, since) = (try reader.number(), try reader.number())
        (bootID, round) = (try reader.counted(), try reader.id())
    }
}
