import CofferStore

/// The uploads that are under way on this node. They count against no quota yet, so without a bound of their own one
/// account could fill the disk with them.
final class Arrivals: Sendable {
    /// Holds room until it is released.
    final class Reservation {
        private let release: () -> Void

        fileprivate init(release: @escaping () -> Void) { self.release = release }

        deinit { release() }
    }

    private let bytes = Shared<[String: Int]>([:])

    func reserve(_ size: Int, for account: String, within limit: Int) throws -> Reservation {
        let fits = bytes.update { bytes in
            guard bytes[account].map({ $0 + size <= limit }) ?? true else { return false }
            if size > 0 { bytes[account, default: 0] += size }
            return true
        }
        guard fits else { throw Rejection.tooMany("the account has too much on its way in", retryAfter: 5) }
        return Reservation { [bytes] in
            bytes.update { $0[account] = $0[account].flatMap { $0 > size ? $0 - size : nil } }
        }
    }
}
