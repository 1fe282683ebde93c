/// Whether a space's segments, and the record that pins them, are all there.
struct Health {
    /// Here and altered, or held by this device once and now gone.
    var damaged: Set<Segment.ID> = []
    /// Those of `damaged` whose facts are not all in the index either.
    var lost: Set<Segment.ID> = []
    /// Named by another segment or by pairing, and never held by this device.
    var awaited: Set<Segment.ID> = []
    /// Without the device record, a removed segment could go unnoticed.
    var isRecordDamaged = false

    var isDamaged: Bool { isRecordDamaged || !damaged.isEmpty }
    /// Whether items or edits may be missing from what is shown.
    var mayLackFacts: Bool { isRecordDamaged || !lost.isEmpty }
    /// A fact that cannot be read might keep anything alive.
    var allowsFreeing: Bool { !isDamaged && awaited.isEmpty }

    var damage: CofferError? {
        guard isDamaged else { return nil }
        let names = damaged.sorted().prefix(3).map { "segments/\($0)…" }.joined(separator: ", ")
        let what =
            damaged.isEmpty
            ? "this device's record of the space (in local/) is damaged or missing, so Coffer cannot tell whether "
                + "anything was removed"
            : "\(counted(damaged.count, "segment")) of the vault \(damaged.count == 1 ? "is" : "are") damaged or "
                + "missing (\(names)), "
                + (lost.isEmpty ? "though the index still has every fact" : "so items or edits may be missing")
        return CofferError(.damaged, "\(what). Nothing is written until `coffer verify --repair` has run.")
    }
}
