import CofferKit

/// Keeps track of the QR codes of Google Authenticator's exports, to tell which were not given.
struct TransferParts {
    struct Export: Hashable {
        /// 0 in newer exports, which only their number of parts can tell apart.
        let id: Int
        let count: Int
    }

    struct Part {
        let export: Export
        /// From 0, and below the export's count.
        let index: Int
        /// Tells a part that was given twice from the same part of another export.
        let digest: [UInt8]
    }

    /// A longer run of missing parts is named as a range, since a link can claim any number of them.
    private static let longestListedRun = 20

    private var exports: [(export: Export, source: String)] = []
    private var digests: [Export: [Int: Set<[UInt8]>]] = [:]

    mutating func insert(_ part: Part, from source: String) {
        if digests[part.export] == nil { exports.append((part.export, source)) }
        digests[part.export, default: [:]][part.index, default: []].insert(part.digest)
    }

    var missing: [Skipped] {
        exports.flatMap { export, source in
            // Where exports look alike, a part is missing if another has more different copies.
            let parts = digests[export] ?? [:]
            let copies = parts.values.map(\.count).max()
            let present = parts.filter { $0.value.count == copies }.keys.sorted()
            return zip([-1] + present, present + [export.count]).flatMap { before, after in
                let run = before + 1..<after
                return run.count > Self.longestListedRun
                    ? ["parts \(run.lowerBound + 1) to \(run.upperBound)"] : run.map { "part \($0 + 1)" }
            }.map {
                Skipped(
                    source: "\($0) of \(export.count) of the Google Authenticator export in \(source)",
                    reason: "its QR code is missing")
            }
        }
    }
}
