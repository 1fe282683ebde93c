import CofferStore

/// One file as an export would write it, for a caller that takes it a part at a time.
package struct OutgoingCopy: Sendable {
    package let name: String
    fileprivate let file: OutgoingFile

    package var size: Int { file.size }
    /// Why it leaves as it is although files are being stripped. The user must be told.
    package var whyNotCleaned: String? { file.whyNotCleaned }

    package func read(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        try withPublicErrors { try file.read(range, body) }
    }
}

extension Space {
    /// Exports an item's original, or one of its attachments.
    package func outgoingCopy(of id: Item.ID, attachment: String?, strip: Stripping?, monitor: Monitor) throws
        -> OutgoingCopy
    {
        var release: Release?
        return try lettingOut(AuditEvent(.export, ["of": "download"], items: [id])) { state, departure in
            var departure = departure
            departure.watermarks = true
            release = try state.rules.release(state.index.existingRecord(id), by: .leaving(departure))
        } _: { _ in
            guard let release, let record = release.content,
                let blob = record.entry.blob(attachment.map { Field.attachments[$0] } ?? .original)
            else { throw CofferError(.notFound, "item \(id.short) has no such file.") }
            let name = attachment ?? record.exportedName
            do {
                return try withPublicErrors {
                    let file = try Stripper(strip, in: self, monitor: monitor).outgoing(blob, at: nil)
                    let marked =
                        try release.isPrivileged
                        ? Watermarker(in: self, monitor: monitor).marked(file, named: name) : (file, name)
                    return OutgoingCopy(name: marked.1, file: marked.0)
                }
            } catch let refusal as Stripper.Refusal {
                throw CofferError(.refused, "\(name) cannot be \(refusal.action): \(refusal.clause).")
            }
        }
    }
}

extension ItemRecord {
    var exportedName: String { name ?? title + (isMarkdown ? ".md" : "") }
}
