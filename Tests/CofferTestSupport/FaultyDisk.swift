import CofferStore
import Foundation
import Synchronization

/// A disk that fails at one chosen write step, and can then lose what a power cut would.
package final class FaultyDisk: Sendable {
    package enum Fault: CaseIterable, Sendable {
        /// The process dies: no later step happens.
        case kill
        /// As `kill`, and whatever was not flushed is lost.
        case powerCut
        /// From then on nothing can be made or written, though files can be removed and renamed.
        case fullDisk
        /// That one step fails.
        case inputOutputError
    }

    private struct Unflushed {
        let folder: FilePath
        let undo: @Sendable () throws -> Void
    }

    private struct Log {
        var steps = 0
        var dirtyFiles: Set<FilePath> = []
        var unflushed: [Unflushed] = []
    }

    private let fault: Fault
    private let failingStep: Int
    private let log = Mutex(Log())

    package init(_ fault: Fault, at step: Int) { (self.fault, failingStep) = (fault, step) }

    package var disk: Disk { Disk { [self] in try perform($0) } }
    package var steps: Int { log.withLock { $0.steps } }
    package var hasFailed: Bool { steps > failingStep }

    /// Leaves the files as the next process finds them.
    package func settle() throws {
        guard fault == .powerCut else { return }
        try log.withLock { log in
            for path in log.dirtyFiles where access(path.description, F_OK) == 0 {
                try overwrite(path.description, with: [])
            }
            for change in log.unflushed.reversed() { try change.undo() }
        }
    }

    private func perform(_ step: Disk.Step) throws {
        if case .read = step { return }
        try log.withLock { log in
            log.steps += 1
            if log.steps > failingStep, let code = failure(of: step, isFirst: log.steps == failingStep + 1) {
                throw SystemError(code, "write", FilePath("the test's disk"))
            }
            switch step {
            case .create(let path), .makeFolder(let path):
                log.unflushed.append(Unflushed(folder: path.parent) { try? remove(path.description) })
            case .write(let path): log.dirtyFiles.insert(path)
            case .flush(let path):
                log.dirtyFiles.remove(path)
                log.unflushed.removeAll { $0.folder == path }
            case .rename(let from, let to):
                if log.dirtyFiles.remove(from) != nil { log.dirtyFiles.insert(to) }
                let replaced = try? contents(of: to.description)
                log.unflushed.append(
                    Unflushed(folder: to.parent) {
                        rename(to.description, from.description)
                        if let replaced { try overwrite(to.description, with: replaced) }
                    })
            case .remove, .read: break  // A removal that lasts is the worse case.
            }
        }
    }

    private func failure(of step: Disk.Step, isFirst: Bool) -> Int32? {
        switch (fault, step) {
        case (.kill, _), (.powerCut, _): EIO
        case (.fullDisk, .create), (.fullDisk, .write), (.fullDisk, .makeFolder): ENOSPC
        case (.fullDisk, _): nil
        case (.inputOutputError, _): isFirst ? EIO : nil
        }
    }
}
