import CSeccomp
import Glibc

/// Confines the calling process for good. `docs/reading.md` says what that stops and what it does not.
package struct Sandbox {
    /// A step that the kernel refused. The process must then not touch a document.
    package struct Failure: Error {
        package let step: String
    }

    /// Whether reading is limited to system files. Without Landlock, all that the user can read stays readable.
    package let hasLandlock: Bool

    /// What the media libraries load as they run: code, character tables, fonts and OCR models.
    private static let systemPaths = [
        "/usr", "/lib", "/lib64", "/etc/fonts", "/etc/ld.so.cache", "/var/cache/fontconfig",
    ]

    /// Call this before any thread is started: Landlock binds only the caller and its later threads.
    package static func enter(addressSpace: Int, alsoReading paths: [String]) throws(Failure) -> Sandbox {
        try require(coffer_prctl(PR_SET_DUMPABLE, 0) == 0, "refusing debuggers")
        try require(coffer_prctl(PR_SET_PDEATHSIG, UInt(SIGKILL)) == 0, "ending with the parent")
        try require(coffer_prctl(PR_SET_NO_NEW_PRIVS, 1) == 0, "refusing new privileges")
        try lower(RLIMIT_CORE, to: 0)
        try lower(RLIMIT_FSIZE, to: 0)
        try lower(RLIMIT_AS, to: addressSpace)
        let hasLandlock = try Landlock.allowOnlyReading(systemPaths + paths)
        try SystemCallFilter.install()
        return Sandbox(hasLandlock: hasLandlock)
    }

    static func require(_ succeeded: Bool, _ step: String) throws(Failure) {
        guard succeeded else { throw Failure(step: step) }
    }

    private static func lower(_ resource: __rlimit_resource, to value: Int) throws(Failure) {
        var limit = rlimit()
        try require(getrlimit(Int32(resource.rawValue), &limit) == 0, "reading a limit")
        limit.rlim_max = min(limit.rlim_max, rlim_t(value))
        limit.rlim_cur = min(limit.rlim_cur, limit.rlim_max)
        try require(setrlimit(Int32(resource.rawValue), &limit) == 0, "lowering a limit")
    }
}
