import Glibc
import Synchronization

/// Turns Ctrl-C into a request to stop. A second one ends the process at once, which the vault also survives.
enum Interruption {
    private static let flag = Atomic(false)
    private static let signals = [SIGINT, SIGTERM, SIGHUP]

    static var isRequested: Bool { flag.load(ordering: .relaxed) }

    static func beginCatching() {
        flag.store(false, ordering: .relaxed)  // Also makes the flag, which a signal handler must not.
        for number in signals {
            let previous = signal(number) { number in
                Interruption.flag.store(true, ordering: .relaxed)
                signal(number, SIG_DFL)
            }
            if number == SIGHUP, isIgnore(previous) { signal(number, SIG_IGN) }  // Under nohup.
        }
    }

    static func endCatching() {
        for number in signals where isIgnore(signal(number, SIG_DFL)) { signal(number, SIG_IGN) }
    }

    private static func isIgnore(_ handler: sig_t?) -> Bool {
        unsafeBitCast(handler, to: Int.self) == unsafeBitCast(SIG_IGN as sig_t?, to: Int.self)
    }
}
