/// Some codes, for showing on another screen. It can neither give a secret nor move a counter.
package struct CodeView: Sendable {
    fileprivate let space: Space
    fileprivate let ids: [Item.ID]
    fileprivate let departure: Departure
    /// What had been opened when it was made, which holds for as long as it lives.
    fileprivate let openMarks: Set<Mark>

    /// As they are now, without any that have been trashed or marked since.
    package func codes() throws -> [Code] {
        try space.withState { state in
            let rules = Rules(policy: try state.rules.policy, device: try state.rules.device, openMarks: openMarks)
            return try ids.compactMap(state.index.record).filter { $0.trashing == nil }.compactMap { record in
                try (try? rules.release(record, by: .leaving(departure))).map {
                    try Code($0, at: state.now / 1000, in: state.index)
                }
            }
        }
    }
}

extension Space {
    /// It counts as a share.
    package func shareCodes(_ ids: [Item.ID]) throws -> CodeView {
        guard !ids.isEmpty else { throw CofferError(.invalid, "choose at least one code.") }
        func ofCodes(_ departure: Departure) -> Departure {
            var departure = departure
            (departure.isShare, departure.isCodeOnly) = (true, true)
            return departure
        }
        return try lettingOut(AuditEvent(.share, ["of": "codes"], items: ids)) { state, departure in
            for id in ids {
                _ = try Code(
                    state.rules.release(state.index.existingRecord(id), by: .leaving(ofCodes(departure))), at: 0,
                    in: state.index)
            }
        } _: {
            CodeView(space: self, ids: ids, departure: ofCodes($0.departure), openMarks: $0.rules.openMarks)
        }
    }
}
