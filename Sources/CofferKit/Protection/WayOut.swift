import CofferStore
import FoundationEssentials

/// The ways in which something of an item reaches a caller.
enum WayOut: Equatable {
    /// Its details, in a list, a report or a search result.
    case listing
    /// Part of its text, in a search result.
    case snippet
    /// A thumbnail or a preview.
    case preview
    /// Its text or original.
    case viewing
    /// A code of the moment, which does not give its secret away.
    case code
    /// Viewing, secrets included, after the passphrase has been given again.
    case confirmed(Space.Confirmation.Proof)
    /// A copy outside the vault.
    case leaving(Departure)
    /// Its text or a picture of it, to the assistant's endpoint.
    case sending(Sending)

    /// Whether it counts as opening the item. A copy that leaves is audited as a whole.
    var isOpening: Bool {
        switch self {
        case .viewing, .code, .confirmed: true
        case .listing, .snippet, .preview, .leaving, .sending: false
        }
    }
}

/// Shows that the mode has let one export, share or backup go. Only `Space.lettingOut` makes one.
struct Departure: Equatable {
    /// Whether it is sealed for someone else.
    var isShare = false
    /// Whether codes and cards go too.
    var secrets: Space.Confirmation.Proof?
    /// Whether only a code of the moment goes, and never its secret.
    var isCodeOnly = false
    /// Whether the caller puts a watermark on what is privileged.
    var watermarks = false

    fileprivate init() {}
}

/// How an item would reach an endpoint.
struct Sending: Equatable {
    /// Whether the endpoint is on this computer.
    let isLocal: Bool
    let selection: Selection
}

/// What one way out may have of an item. This file alone can make one, and it is the only source of a public `Item`
/// and of the blobs that are handed to callers. So a rule added to `release` holds for every command and app.
struct Release {
    let item: Item
    /// Nil where it gives no content.
    let content: ItemRecord?

    fileprivate init(item: Item, content: ItemRecord?) { (self.item, self.content) = (item, content) }

    var isPrivileged: Bool { item.marks.contains(.privileged) }
}

extension Rules {
    /// An item's details, or only its title.
    func listing(_ record: ItemRecord) -> Item { listing(record, isJustAdded: false) }

    /// - Parameter isJustAdded: Whether the caller has just handed its file over, and so knows its name and size.
    func listing(_ record: ItemRecord, isJustAdded: Bool) -> Item {
        let marks = policy.marks(of: record.entry)
        return withholds(marks)
            ? Item(titleOf: record, marks: marks, withFile: isJustAdded) : Item(record, marks: marks, mode: device.mode)
    }

    /// The one gate on the way out of the vault.
    func release(_ record: ItemRecord, by way: WayOut) throws -> Release {
        guard way != .listing, way != .snippet else {
            let item = listing(record)
            return Release(
                item: item, content: way == .listing || item.isWithheld || device.mode >= .maximum ? nil : record)
        }
        let marks = policy.marks(of: record.entry)
        func refusal(_ reason: String) -> CofferError { CofferError(.refused, "\(record.label) \(reason).") }
        if let mark = marks.first(where: { !$0.isKnown }) {
            throw refusal("has the mark \"\(mark)\", which only a newer Coffer can honour")
        }
        var asked = marks.filter(\.withholds)
        switch way {
        case .preview where device.mode >= .maximum: throw refusal("has no preview in the \(device.mode) mode")
        case .confirmed: asked.remove(.protected)
        case .leaving(let departure):
            if record.hasSecrets, departure.secrets == nil, !(departure.isCodeOnly && record.kind == .code) {
                throw refusal("holds a secret, which only `coffer export --with-secrets` writes out")
            }
            if marks.contains(.privileged), departure.isShare { throw refusal("is privileged, and is never shared") }
            if marks.contains(.privileged), !departure.watermarks || record.hasSecrets {
                throw refusal("is privileged, and this copy could have no watermark")
            }
            if departure.secrets != nil { asked.remove(.protected) }
        case .sending(let sending):
            if record.hasSecrets || record.kind == .code { throw refusal("holds a secret, and is never sent to AI") }
            if record.trashing != nil { throw refusal("is in the trash, which is never sent to AI") }
            if marks.contains(.neverAI) { throw refusal("is marked never to be sent to AI") }
            if record.entry.flag(.aiRefused) { throw refusal("was refused to AI. `coffer ai forget` takes that back") }
            if marks.contains(.privileged), !sending.isLocal {
                throw refusal("is privileged, and goes only to an endpoint on loopback")
            }
            if !asked.isEmpty, sending.selection != .explicit {
                throw refusal("is protected, and goes to AI only when it is named by itself")
            }
        default: break
        }
        try require(asked, to: "open \(record.label)")
        return Release(item: Item(record, marks: marks, mode: device.mode), content: record)
    }
}

extension Space {
    /// Runs an export, a share or a backup, if the mode allows, and audits it first.
    ///
    /// - Parameter event: Nil only where each thing that leaves is audited by itself.
    /// - Parameter check: Runs before that, so that whatever else must be given is asked for before anything is written.
    /// - Parameter body: Gets the rules as they were at the start, so that long work does not outlive a confirmation.
    func lettingOut<Result>(
        _ event: AuditEvent?, check: (State, Departure) throws -> Void = { _, _ in },
        _ body: ((departure: Departure, rules: Rules)) throws -> Result
    ) throws -> Result {
        let rules = try withState { state in
            let mode = try state.rules.device.mode
            guard mode < .travel else {
                throw CofferError(
                    .refused, "nothing leaves the vault in the \(mode) mode. `coffer mode away` lifts that.")
            }
            if mode == .away { try state.requirePassphrase(to: "let anything out in the away mode") }
            try check(state, Departure())
            if let event { state.audit(event) }
            return try state.rules
        }
        return try body((Departure(), rules))
    }
}

extension Item {
    fileprivate init(_ record: ItemRecord, marks: Set<Mark>, mode: Mode) {
        let entry = record.entry
        self.init(
            id: record.id, kind: record.kind, title: record.title, name: record.name,
            size: record.original?.length ?? 0,
            mediaType: record.mediaType?.name, tags: record.tags, folder: record.folder,
            added: Date(milliseconds: record.added), date: record.date, expires: record.expires,
            suggestedTitle: entry.text(.suggestedTitle), automaticFields: record.automaticFields, type: record.type,
            correspondent: record.correspondent, isFavourite: record.isFavourite, isArchived: entry.flag(.archived),
            isReviewed: entry.flag(.reviewed), hasThumbnail: mode < .maximum && entry.blob(.thumbnail) != nil,
            modified: entry.number(.modified).map(Date.init(milliseconds:)), attachments: record.attachments,
            maskedFields: record.maskedFields, fields: record.fields,
            trashed: record.trashing.map { Date(milliseconds: $0.time) }, marks: marks.sorted(), isWithheld: false,
            conflicts: record.conflicts, pages: entry.number(.pages), width: entry.number(.width),
            height: entry.number(.height), taken: record.taken?.description, location: record.location,
            duration: record.duration, caption: record.caption, albums: record.albums, textProblem: record.textProblem,
            isUnread: record.isUnread, subject: entry.text(.subject), sender: entry.text(.sender),
            delivery: Delivery(entry[.delivery]), hasUsedAI: entry.flag(.aiUsed), isRefusedToAI: entry.flag(.aiRefused))
    }

    /// With what a list needs in order to place it: its kind, when it was added, and whether it is put away.
    fileprivate init(titleOf record: ItemRecord, marks: Set<Mark>, withFile: Bool) {
        self.init(
            id: record.id, kind: record.kind, title: record.title, name: withFile ? record.name : nil,
            size: withFile ? record.original?.length ?? 0 : 0, mediaType: nil, tags: [],
            folder: "",
            added: Date(milliseconds: record.added), date: nil, expires: nil, suggestedTitle: nil, automaticFields: [],
            type: nil, correspondent: nil, isFavourite: false, isArchived: record.entry.flag(.archived),
            isReviewed: false, hasThumbnail: false, modified: nil,
            attachments: [], maskedFields: [:], fields: [:],
            trashed: record.trashing.map { Date(milliseconds: $0.time) },
            marks: marks.sorted(), isWithheld: true, conflicts: [:], pages: nil, width: nil, height: nil, taken: nil,
            location: nil, duration: nil, caption: nil, albums: [], textProblem: nil, isUnread: false, subject: nil,
            sender: nil, delivery: nil, hasUsedAI: record.entry.flag(.aiUsed), isRefusedToAI: false)
    }
}
