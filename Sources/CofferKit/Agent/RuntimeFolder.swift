import CSystem
import CofferCrypto
import CofferStore
import Glibc

/// The folders that only this user can enter, and that do not outlast a restart: for sockets, and for what a vault
/// keeps while it is unlocked.
enum RuntimeFolder {
    private static let longestSocketPath = 107

    /// The last two do not depend on the environment, so a cron job or a suspend hook finds the agent too.
    static var forSockets: [FilePath] {
        let runtime = [getenv("XDG_RUNTIME_DIR").map { FilePath(cString: $0) }, FilePath("/run/user/\(geteuid())")]
            .compactMap { $0 }
        let usable = runtime.filter {
            $0.bytes.first == UInt8(ascii: "/") && $0.bytes.count + 32 <= longestSocketPath
                && (try? Disk.real.status(of: $0))?.owner == geteuid()
        }
        return usable.map { $0 / "coffer" } + [FilePath("/tmp/coffer-\(geteuid())")]
    }

    /// Those that are not on a disk. They need not exist.
    static var allInMemory: [FilePath] {
        (forSockets + [FilePath("/dev/shm/coffer-\(geteuid())")]).filter {
            $0.parent.withCString { coffer_is_in_memory($0) } == 1
        }
    }

    static func inMemory(creating: Bool) -> FilePath? {
        allInMemory.first { folder in
            if creating { try? Disk.real.makeFolder(folder) }
            return isPrivate(folder)
        }
    }

    static func isPrivate(_ folder: FilePath) -> Bool {
        guard let status = try? Disk.real.status(of: folder, followingLinks: false) else { return false }
        return status.kind == .folder && status.owner == geteuid() && status.permissions == 0o700
    }

    /// How the names of one vault folder's files begin, after a letter that is no hex digit.
    static func prefix(for vault: Vault) throws -> String {
        let identity = try vault.disk.status(of: vault.root)?.identity
        return Array(SHA256.hash(Array("\(identity?.device ?? 0):\(identity?.inode ?? 0)".utf8)).prefix(8)).hex
    }
}
