/// Who holds a server's threads, and which stranger has to go so that one stays free for a paired device.
struct Occupancy<Holder: AnyObject> {
    private let limit: Int
    private var count = 0
    /// Those that are not admitted yet, the oldest first.
    private var strangers: [(holder: Holder, host: String)] = []

    init(limit: Int) { self.limit = limit }

    /// If the newcomer took the last thread, returns the stranger to cut: the oldest of the host that has the most,
    /// so that one host's flood displaces only itself.
    mutating func enter(_ holder: Holder, from host: String) -> Holder? {
        count += 1
        defer { strangers.append((holder, host)) }
        guard count >= limit else { return nil }
        let shares = Dictionary(strangers.map { ($0.host, 1) } + [(host, 1)], uniquingKeysWith: +)
        let largest = strangers.compactMap { shares[$0.host] }.max()
        return strangers.firstIndex { shares[$0.host] == largest }.map { strangers.remove(at: $0).holder }
    }

    mutating func admit(_ holder: Holder) { strangers.removeAll { $0.holder === holder } }

    mutating func leave(_ holder: Holder) {
        count -= 1
        strangers.removeAll { $0.holder === holder }
    }
}
