import CofferStore

/// A device's audit head, as a fact.
private struct PublishedHead {
    let signed: SignedHead
    /// The time of the device's newest fact then, by which it can tell that it has written since.
    let newestWrite: Int
    /// Whether it travelled with changes. Only then is it answered at once, or two devices would answer for ever.
    let hasNews: Bool

    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            signed.encode(to: &writer)
            writer.int64(newestWrite)
            writer.byte(hasNews ? 1 : 0)
        }
    }
}

extension Entry {
    fileprivate var publishedHead: PublishedHead? {
        try? ByteReader.decode(self[.auditHead]?.value ?? []) {
            PublishedHead(signed: try SignedHead(from: &$0), newestWrite: try $0.int64(), hasNews: try $0.flag())
        }
    }

    fileprivate func head(witnessedBy device: String) -> SignedHead? {
        try? ByteReader.decode(self[Field.auditWitnesses[device]]?.value ?? [], SignedHead.init)
    }
}

/// Audit heads travel as facts, and the user's other devices countersign them.
extension State {
    /// Publishes this device's head and countersigns the others', if this sync has changes to send or has brought some.
    func exchangeAuditHeads() throws {
        guard let log = auditLog, try rules.device.audits else { return }
        let own = Author(log.identity).id
        let (published, newestWrite) = (try index.entry(.device(own)).publishedHead, try index.lastWrites()[own] ?? 0)
        let hasNews = published.map { newestWrite > $0.newestWrite } ?? true
        let unsigned = try index.entries(of: .device).compactMap { entry -> (id: Device.ID, head: PublishedHead)? in
            guard entry.subject != .device(own), let head = entry.publishedHead, head.signed.isAuthentic(),
                head.signed.head.count > entry.head(witnessedBy: own.description)?.head.count ?? 0
            else { return nil }
            return (Device.ID(entry.subject.id), head)
        }
        guard hasNews || unsigned.contains(where: \.head.hasNews) else { return }

        // The pins are about to be replaced, and with them the evidence of a log that was cut.
        let isCut = try auditPins().contains { try !log.passes(through: $0.signed.head) }
        try log.append(
            (isCut ? [AuditEvent(.lost)] : [])
                + unsigned.map { id, head in
                    AuditEvent(
                        .witness,
                        ["device": "\(id)", "count": "\(head.signed.head.count)", "hash": head.signed.head.hash.hex])
                })
        try log.sign()
        guard let head = try log.record()?.head else { return }
        let vault = storage.vault
        try write { transaction in
            let value = PublishedHead(
                signed: try SignedHead(head, as: log.identity, in: vault),
                newestWrite: max(newestWrite, transaction.now),
                hasNews: hasNews)
            try transaction.set([Assignment(.auditHead, bytes: value.encoded).automatic], on: .device(own))
            for (id, theirs) in unsigned {
                let signed = try SignedHead(theirs.signed.head, witnessing: id, as: log.identity, in: vault)
                let value = Assignment(Field.auditWitnesses[own.description], bytes: ByteWriter.encode(signed.encode))
                try transaction.set([value.automatic], on: .device(id))
            }
        }
    }

    func auditPins() throws -> [AuditChain.Pin] {
        guard let record else { return [] }
        let own = Author(record.identity).id
        let entry = try index.entry(.device(own))
        let pins =
            try (entry.publishedHead.map { [AuditChain.Pin(signed: $0.signed, witness: nil)] } ?? [])
            + devices().compactMap { device in
                entry.head(witnessedBy: device.id).map { .init(signed: $0, witness: device) }
            }
        return pins.filter { $0.signed.isAuthentic(witnessing: $0.witness == nil ? nil : own) }
    }
}
