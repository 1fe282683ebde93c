import CofferPlatform
import CofferReader
import CofferStore
import Glibc

/// What a vault takes from the machine, passed in so that tests can supply their own.
package struct Surroundings: Sendable {
    package var disk = Disk.real
    /// Milliseconds since 1970.
    package var now: @Sendable () -> Int = { milliseconds(on: CLOCK_REALTIME) }
    /// Milliseconds since the machine started, sleep included. Nobody can set this clock.
    package var uptime: @Sendable () -> Int = { milliseconds(on: CLOCK_BOOTTIME) }
    package var bootID: @Sendable () -> [UInt8] = { systemIdentity("/proc/sys/kernel/random/boot_id") }
    package var machineID: @Sendable () -> [UInt8] = { systemIdentity("/etc/machine-id") }
    package var hostName: @Sendable () -> String = {
        let name = String(decoding: systemIdentity("/proc/sys/kernel/hostname"), as: UTF8.self).trimmed
        return name.isEmpty ? "device" : name
    }
    /// Opens the kinds of store that CofferKit does not know, and gives nil for the others.
    package var openStore: @Sendable (Remote, StoreAccess) throws -> (any ObjectStore)? = { _, _ in nil }
    package var workerPath: @Sendable () -> String? = { Reader.locateWorker() }
    package var isTraced: @Sendable () throws -> Bool = { try Machine.isTraced() }
    /// The hardware addresses of this network's routers.
    package var gateways: @Sendable () -> [String] = { Machine.gateways() }
    /// Shows a PAM service's messages and answers its questions. Nil gives up.
    package var converse: @Sendable (PAM.Message) -> [UInt8]? = { _ in nil }
    /// Sees to it that `finishSweep` runs, without waiting for that.
    package var sweepInBackground: @Sendable (Vault) -> Void = { vault in
        Threads.detach { try? vault.finishSweep() }  // The next passphrase starts it again.
    }
    /// Is told of the items that have just been read. No lock is held.
    package var didRead: @Sendable (Space, [Item.ID], Monitor) -> Void = { _, _, _ in }
    package var writesFiller = true

    package init() {}
}

private func milliseconds(on clock: clockid_t) -> Int {
    var time = timespec()
    clock_gettime(clock, &time)
    return time.tv_sec * 1000 + time.tv_nsec / 1_000_000
}

/// Empty where the system has none, as in some containers.
private func systemIdentity(_ path: String) -> [UInt8] {
    (try? Disk.real.contents(of: FilePath(path), limit: 64)) ?? []
}
