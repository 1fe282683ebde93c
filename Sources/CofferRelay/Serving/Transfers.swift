import CofferRelayMessages
import CofferStore

/// The transfers that are under way on this node. An upload counts against no quota yet, and a download keeps its file
/// on the disk after it has been deleted, so without bounds of their own one account could fill the disk with either.
final class Transfers: Sendable {
    /// Holds room until it is released.
    final class Reservation {
        private let release: () -> Void

        fileprivate init(release: @escaping () -> Void) { self.release = release }

        deinit { release() }
    }

    private struct Downloads {
        /// By file.
        var readers: [String: Int] = [:]
        var bytes = 0
    }

    private let uploads = Shared<[String: Int]>([:])
    private let downloads = Shared<[String: Downloads]>([:])

    func reserveUpload(of size: Int, for account: String, within space: Allotment) throws -> Reservation {
        guard size <= space.ceiling else { throw RelayRefusal.full }
        let fits = uploads.update { bytes in
            guard bytes[account, default: 0] + size <= space.ceiling else { return false }
            if size > 0 { bytes[account, default: 0] += size }
            return true
        }
        guard fits else { throw Rejection.tooMany("the account has too much on its way in", retryAfter: 5) }
        return Reservation { [uploads] in
            uploads.update { $0[account] = $0[account].flatMap { $0 > size ? $0 - size : nil } }
        }
    }

    /// A file counts whole, and once however many read it, so all the objects and links that an account has can be
    /// read at once. A lone file always can, since a letter may be larger than the quota.
    func reserveDownload(of file: StoredFile, for account: String, within space: Allotment) throws -> Reservation {
        let fits = downloads.update { all in
            var open = all[account] ?? Downloads()
            if open.readers[file.name] == nil {
                open.bytes += file.size
                guard open.readers.isEmpty || open.bytes <= max(space.ceiling, space.used) else { return false }
            }
            open.readers[file.name, default: 0] += 1
            all[account] = open
            return true
        }
        guard fits else { throw Rejection.tooMany("the account has too much on its way out", retryAfter: 5) }
        return Reservation { [downloads] in
            downloads.update { all in
                guard var open = all[account], let readers = open.readers[file.name] else { return }
                open.readers[file.name] = readers > 1 ? readers - 1 : nil
                if readers == 1 { open.bytes -= file.size }
                all[account] = open.readers.isEmpty ? nil : open
            }
        }
    }
}
