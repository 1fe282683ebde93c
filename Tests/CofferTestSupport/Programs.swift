import Foundation

/// The programs that were built along with the tests.
package enum Programs {
    package static let folder = URL(fileURLWithPath: "/proc/self/exe").resolvingSymlinksInPath()
        .deletingLastPathComponent().path
    package static let coffer = "\(folder)/coffer"
    package static let relay = "\(folder)/coffer-relay"
    package static let worker = "\(folder)/coffer-worker"
}
