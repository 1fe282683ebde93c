import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferPlatform

struct LockSignalsTests {
    private let bus: DesktopBus
    private let signals: LockSignals

    init() throws {
        bus = try DesktopBus(withKeyring: false)
        signals = LockSignals(systemBus: BusAddress(bus.address), sessionBus: BusAddress(bus.address)) { .zero }
    }

    /// Takes only when a descriptor is readable, as a poll loop does.
    private func next(within milliseconds: Int32 = 30_000) -> LockSignals.Reason? {
        while Bus.wait(for: signals.descriptors, milliseconds: milliseconds) {
            if let reason = signals.take() { return reason }
        }
        return nil
    }

    /// What is heard while logind waits to be asked whose session it is.
    private func reasons(whileLogind run: @escaping @Sendable (DesktopBus) throws -> Void) throws -> [LockSignals
        .Reason]
    {
        let (outcome, bus) = (Shared<Result<Void, any Error>?>(nil), bus)
        Thread.detachNewThread { outcome.value = Result { try run(bus) } }
        var reasons: [LockSignals.Reason?] = []
        while outcome.value == nil { reasons.append(next(within: 20)) }
        try outcome.value?.get()
        return (reasons + [next(within: 200)]).compactMap { $0 }
    }

    @Test func aSuspendIsHeardOnceAndWakingIsNot() throws {
        #expect(signals.descriptors.count == 2 && signals.take() == nil)
        try bus.suspend()
        #expect(next() == .suspend)
        try bus.logind("sleep", "false")
        #expect(next(within: 200) == nil)
    }

    @Test func everyDesktopsScreenSaverIsHeardWhenItStarts() throws {
        for desktop in ["freedesktop", "gnome", "cinnamon", "mate", "xfce"] {
            try bus.send("--type=signal", "/", "org.\(desktop).ScreenSaver.ActiveChanged", "boolean:true")
            #expect(next() == .screen)
        }
        try bus.lockScreen()
        #expect(next() == .screen)
        try bus.send("--type=signal", "/", "org.gnome.ScreenSaver.ActiveChanged", "boolean:false")
        try bus.send("--type=signal", "/", "org.gnome.ScreenSaver.ActiveChanged", "string:true")
        #expect(next(within: 200) == nil)
    }

    @Test func onlyThisUsersSessionsCount() throws {
        let (own, other) = ("\(getuid())", "\(getuid() + 1)")
        #expect(try reasons { try $0.logind("lock", own) } == [.screen])
        #expect(try reasons { try $0.logind("hint", "true", own) } == [.screen])
        #expect(try reasons { try $0.logind("lock", other) } == [])
        #expect(try reasons { try $0.logind("hint", "true", other) } == [])
        #expect(try reasons { try $0.logind("hint", "false") } == [])
    }

    @Test func aSessionWhoseUserCannotBeLearntCounts() throws {
        try bus.logind("lock")
        #expect(next() == .screen)
    }

    @Test func onlyLogindSpeaksForLogind() throws {
        let member = "org.freedesktop.login1.Manager.PrepareForSleep"
        try bus.send("--type=signal", "/org/freedesktop/login1", member, "boolean:true")
        for listener in [":1.0", ":1.1"] {
            try bus.send("--type=signal", "--dest=\(listener)", "/org/freedesktop/login1", member, "boolean:true")
        }
        #expect(next(within: 200) == nil)
    }

    @Test func aBusThatGoesAwayDropsOut() {
        bus.stop()
        #expect(signals.take() == nil)
        #expect(signals.descriptors == [])
    }

    @Test func theEnvironmentNamesTheBuses() throws {
        let system = "DBUS_SYSTEM_BUS_ADDRESS=\(bus.address)"
        let folder = bus.address.dropFirst("unix:path=".count).dropLast("/bus".count)
        #expect(try probe("buses", environment: [system, "DBUS_SESSION_BUS_ADDRESS=\(bus.address)"]) == "2")
        #expect(try probe("buses", environment: [system, "XDG_RUNTIME_DIR=\(folder)"]) == "2")
        #expect(try probe("buses", environment: [system]) == "1")
        #expect(try probe("buses", environment: [system + "-none", "DBUS_SESSION_BUS_ADDRESS=unix:%"]) == "0")
    }
}

struct LockSignalsWithoutABusTests {
    @Test func aSuspendShowsInTheClocks() {
        var asleep = Duration.seconds(100)
        let signals = LockSignals(systemBus: nil, sessionBus: nil) { asleep }
        for jitter in [-2000, 2000, 1] {
            asleep += .milliseconds(jitter)
            #expect(signals.take() == nil)
        }
        asleep += .seconds(3)
        #expect(signals.take() == .suspend)
        #expect(signals.take() == nil)
        #expect(LockSignals(systemBus: nil, sessionBus: nil).take() == nil)
    }

    @Test func aBusThatNeverAnswersNeitherBlocksNorWakes() throws {
        let socket = try SilentSocket()
        defer { extendLifetime(socket) }
        let signals = LockSignals(systemBus: BusAddress(socket.address), sessionBus: nil)
        #expect(signals.take() == nil)
        #expect(!Bus.wait(for: signals.descriptors, milliseconds: 0))
    }

    @Test(arguments: ["", "autolaunch:", "unixexec:path=/bin/true", "tcp:host=bus.invalid", "unix:path=/a;autolaunch:"])
    func onlyUnixSocketsAreAddresses(text: String) {
        #expect(BusAddress(text) == nil)
    }
}
