import CofferCrypto
import CofferStore

/// A whole audit log as it is stored, and what is wrong with it.
struct AuditChain {
    /// A head of this chain that is kept in the space's facts, signed by this device or by a witness.
    struct Pin {
        let signed: SignedHead
        /// Nil for this device's own.
        let witness: Device?
    }

    let record: AuditLog.Record?
    /// Those after the checkpoint.
    private(set) var batches: [AuditBatch] = []

    init(_ log: AuditLog) throws {
        record = try log.record()
        for volume in try log.volumes(of: record) { batches += try log.batches(in: volume).value ?? [] }
        let pruned = record?.checkpoint?.head.count ?? 0
        batches.removeAll { $0.end.head.count <= pruned }
        // A crash while signing leaves the same entries in a batch and in the record.
        if let last = batches.last, record?.unsigned.starts(with: last.lines) == true { batches.removeLast() }
    }

    var lines: [String] { batches.flatMap(\.lines) + (record?.unsigned ?? []) }

    /// The first entry that cannot be trusted, and why. Nil if there is none.
    func firstBreak(pins: [Pin]) -> (entry: Int, problem: String)? {
        var head = record?.checkpoint?.head ?? AuditHead()
        if record?.checkpoint?.isAuthentic() == false { return (head.count, "the checkpoint's signature is wrong") }
        var hashes = [head.count: head.hash]
        for (lines, end) in batches.map({ ($0.lines, Optional($0.end)) }) + [(record?.unsigned ?? [], nil)] {
            let first = head.count + 1
            for line in lines {
                guard let parts = AuditEntry.Parts(line) else { return (head.count + 1, "it is not an entry") }
                guard parts.number == head.count + 1 else {
                    let isGap = parts.number > head.count
                    return isGap
                        ? (head.count + 1, "it is missing or damaged") : (parts.number, "the log has two of it")
                }
                guard parts.previous == head.hash.hex else { return (max(1, head.count), "it was altered") }
                guard parts.event != AuditEvent.Name.lost.rawValue else {
                    return (parts.number, "the log was found cut or lost there, so entries before it may be missing")
                }
                head = AuditHead(count: parts.number, hash: AuditHead.hash(of: line))
                hashes[head.count] = head.hash
            }
            guard let end else { continue }
            guard end.isAuthentic() else { return (first, "its batch's signature is wrong") }
            guard end.head.count <= head.count else { return (head.count + 1, "it is missing") }
            guard end.head == head else { return (first, "its batch was altered after it was signed") }
        }
        guard let pinned = record?.head else {
            return (head.count + 1, "the record that pins the log's head is damaged or missing")
        }
        let pruned = record?.checkpoint?.head.count ?? 0
        let claims =
            [(pinned, "the audit record")]
            + pins.map {
                ($0.signed.head, $0.witness.map { "the device \"\($0.name)\"" } ?? "the last sync")
            }
        for (claim, source) in claims.sorted(by: { $0.0.count < $1.0.count }) where claim.count >= pruned {
            guard claim.count <= head.count else {
                return (head.count + 1, "the log's tail is cut: \(source) has seen \(claim.count) entries")
            }
            guard hashes[claim.count] == claim.hash else {
                return (claim.count, "it, or one before it, is not what \(source) has seen")
            }
        }
        return pinned.count == head.count ? nil : (pinned.count + 1, "the audit record was put back to before it")
    }
}
