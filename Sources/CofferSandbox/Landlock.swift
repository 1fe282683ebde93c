import CSeccomp
import Glibc

/// Limits which files can be opened, on kernels that have Landlock (Linux 5.13 and later, where it is enabled).
enum Landlock {
    private static let readFile: UInt64 = 1 << 2
    private static let readFolder: UInt64 = 1 << 3
    /// Every right of Landlock's first version. Later rights govern calls that the filter refuses anyway.
    private static let allRights: UInt64 = (1 << 13) - 1

    /// Returns false if the kernel has no Landlock, and throws if it has one that cannot be applied.
    static func allowOnlyReading(_ paths: [String]) throws(Sandbox.Failure) -> Bool {
        guard coffer_landlock_version() >= 1 else { return false }
        let ruleset = coffer_landlock_create(allRights)
        try Sandbox.require(ruleset >= 0, "creating Landlock rules")
        defer { close(ruleset) }
        for path in paths {
            let descriptor = open(path, coffer_o_path | O_CLOEXEC)
            guard descriptor >= 0 else { continue }
            defer { close(descriptor) }
            var status = stat()
            let isFolder = fstat(descriptor, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
            let rights = isFolder ? readFile | readFolder : readFile
            try Sandbox.require(coffer_landlock_allow(ruleset, descriptor, rights) == 0, "adding a Landlock rule")
        }
        try Sandbox.require(coffer_landlock_enforce(ruleset) == 0, "enforcing Landlock rules")
        return true
    }
}
