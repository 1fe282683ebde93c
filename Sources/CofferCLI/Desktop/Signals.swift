import Glibc
import Synchronization

/// Holds back the signals that would end the process while it has something to clean up.
enum Signals {
    private static let received = Atomic(false)
    private static let numbers = [SIGINT, SIGQUIT, SIGTERM, SIGHUP]

    /// Whether the process was asked to end. Ctrl-C does not count: the terminal sends it to an editor too, which may
    /// have a use for it, as Emacs has.
    static var wantsEnd: Bool { received.load(ordering: .relaxed) }

    static func deferred<Value>(_ body: () throws -> Value) rethrows -> Value {
        received.store(false, ordering: .relaxed)  // Also makes the flag, which a signal handler must not.
        var action = sigaction()
        action.sa_flags = SA_SIGINFO | SA_RESTART
        action.__sigaction_handler.sa_sigaction = { number, details, _ in
            let isTyped = (number == SIGINT || number == SIGQUIT) && details?.pointee.si_code == Int32(SI_KERNEL)
            if !isTyped { Signals.received.store(true, ordering: .relaxed) }
        }
        let earlier = numbers.map { number in
            var previous = sigaction()
            sigaction(number, &action, &previous)
            return previous
        }
        defer { for (number, var previous) in zip(numbers, earlier) { sigaction(number, &previous, nil) } }
        return try body()
    }
}
