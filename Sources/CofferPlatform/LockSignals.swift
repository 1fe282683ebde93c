import Glibc

/// Tells a poll loop when the machine is suspended or the screen is locked.
package final class LockSignals {
    package enum Reason: String, Sendable {
        case suspend, screen
    }

    private static let logind = "org.freedesktop.login1"
    private static let (manager, session) = ("\(logind).Manager", "\(logind).Session")
    private static let properties = "org.freedesktop.DBus.Properties"
    private static let screenSavers = ["freedesktop", "gnome", "cinnamon", "mate", "xfce"].map {
        "org.\($0).ScreenSaver"
    }
    private static let systemRules = [
        "interface='\(manager)',member='PrepareForSleep'", "interface='\(session)',member='Lock'",
        "interface='\(properties)',member='PropertiesChanged',arg0='\(session)'",
    ].map { "type='signal',sender='\(logind)',\($0)" }
    private static let sessionRules = screenSavers.map { "type='signal',interface='\($0)',member='ActiveChanged'" }

    private let systemBus: Bus?
    private let sessionBus: Bus?
    private let timeAsleep: () -> Duration
    private var knownTimeAsleep: Duration
    /// Open questions to logind about whose session it was that locked.
    private var questions: Set<UInt32> = []
    private var pending: Reason?

    /// Listens on the buses that are there. Without them, or without libdbus, it still notices a suspend afterwards.
    package convenience init() { self.init(systemBus: .system, sessionBus: .session) }

    /// Waits up to a second for the buses. One that is slower is heard from when it answers.
    package init(
        systemBus: BusAddress?, sessionBus: BusAddress?, timeAsleep: @escaping () -> Duration = LockSignals.timeAsleep
    ) {
        (self.timeAsleep, knownTimeAsleep) = (timeAsleep, timeAsleep())
        self.systemBus = systemBus.flatMap { Bus($0, rules: Self.systemRules) }
        self.sessionBus = sessionBus.flatMap { Bus($0, rules: Self.sessionRules) }
        let deadline = ContinuousClock.now + .seconds(1)
        listen()
        while buses.contains(where: \.isSubscribing), ContinuousClock.now < deadline {
            Bus.wait(for: descriptors, milliseconds: 50)
            listen()
        }
    }

    /// What to poll for reading. Ask again after each `take`, since a bus that goes away drops out.
    package var descriptors: [Int32] { buses.compactMap(\.descriptor) }

    /// What has happened since the last call, without waiting. Of several things it gives one.
    ///
    /// A suspend that no bus announced wakes no descriptor, so call this before serving each request too.
    package func take() -> Reason? {
        listen()
        let asleep = timeAsleep()
        // The margin covers reading the two clocks one after the other.
        if asleep - knownTimeAsleep > .milliseconds(500) { pending = .suspend }
        knownTimeAsleep = max(knownTimeAsleep, asleep)
        return pending.take()
    }

    /// How far the boot clock, which counts sleep, has run ahead of the monotonic one. A delay makes it too small.
    package static func timeAsleep() -> Duration {
        var (boot, awake) = (timespec(), timespec())
        clock_gettime(CLOCK_BOOTTIME, &boot)
        clock_gettime(CLOCK_MONOTONIC, &awake)
        return .seconds(boot.tv_sec - awake.tv_sec) + .nanoseconds(boot.tv_nsec - awake.tv_nsec)
    }

    private var buses: [Bus] { [systemBus, sessionBus].compactMap { $0 } }

    private func listen() {
        for message in sessionBus?.receive() ?? [] {
            guard case .signal(_, let interface, "ActiveChanged") = message.head else { continue }
            if Self.screenSavers.contains(interface), message.values == [.flag(true)] { noteScreen() }
        }
        for message in systemBus?.receive() ?? [] { hearFromLogind(message) }
        if systemBus?.descriptor == nil, !questions.isEmpty {
            questions = []
            noteScreen()
        }
    }

    private func hearFromLogind(_ message: Bus.Message) {
        let values = message.values
        switch message.head {
        case .signal(_, Self.manager, "PrepareForSleep"):
            if values == [.flag(true)] { pending = .suspend }
        case .signal(let path, Self.session, "Lock"):
            askWhoseSession(at: path)
        case .signal(let path, Self.properties, "PropertiesChanged"):
            let isLocked = zip(values, values.dropFirst()).contains { $0 == .text("LockedHint") && $1 == .flag(true) }
            if isLocked { askWhoseSession(at: path) }
        case .reply(let serial):
            guard questions.remove(serial) != nil else { return }
            // Only a clear answer that it was another user's keeps the vault open.
            if case .number(let user)? = values.first, user != getuid() { return }
            noteScreen()
        case .signal:
            break
        }
    }

    /// Any session of this user counts, since a process that a desktop's terminal started often belongs to none.
    private func askWhoseSession(at path: String) {
        guard let serial = systemBus?.ask(Self.logind, at: path, interface: Self.session, property: "User") else {
            return noteScreen()
        }
        questions.insert(serial)
    }

    private func noteScreen() { pending = pending ?? .screen }
}
