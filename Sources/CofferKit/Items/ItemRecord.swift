import CofferReader
import CofferStore

/// An item's entry, read through the merge rules. It holds blob keys, and so never leaves CofferKit.
struct ItemRecord {
    let entry: Entry
    let kind: Item.Kind
    let trashing: Entry.Trashing?

    /// Nil if the item is purged. A user's text shows even if the facts that made its item have not arrived.
    init?(_ entry: Entry) {
        guard entry.subject.kind == .item, !entry.isPurged,
            let kind = entry.text(.kind)
                ?? (entry.facts.contains(where: \.outlivesPurge) ? Item.Kind(suggestedBy: entry.facts).rawValue : nil)
        else { return nil }
        (self.entry, self.kind, trashing) = (entry, Item.Kind(rawValue: kind), entry.trashing)
    }

    var id: Item.ID { Item.ID(value: entry.subject.id) }
    var name: String? { entry.text(.name) }
    var stem: String? { name.map { FileName($0).stem } }
    var title: String {
        let suggested = entry.text(.suggestedTitle).flatMap { stem.map(Filing.saysNothing) == false ? nil : $0 }
        return entry.text(.title) ?? suggested ?? stem ?? codeTitle ?? "Untitled"
    }
    var expires: CalendarDate? { entry.text(.expires).flatMap(CalendarDate.init) }
    var folder: String { entry.text(.folder) ?? "" }
    var type: String? { entry.text(.type) }
    var correspondent: String? { entry.text(.correspondent) }
    var date: CalendarDate? { entry.text(.date).flatMap(CalendarDate.init) }
    var added: Int { entry.number(.added) ?? entry.facts.map(\.time).max() ?? 0 }
    var isFavourite: Bool { entry.flag(.favourite) }
    var tags: [String] { entry.members(of: Field.tags).keys.sorted { ($0.folded, $0) < ($1.folded, $1) } }
    var fields: [String: FieldValue] { entry.members(of: Field.custom).mapValues { FieldValue(stored: $0.text) } }
    var original: Blob? { entry.blob(.original) }
    var mediaType: MediaType? { entry.text(.original).map(MediaType.init(name:)) }
    var text: Blob? { entry.blob(.text) }

    /// How a message names the item.
    var label: String { id.mention(titled: title) }

    /// What is searched beside the title and the text.
    var labels: [String] {
        let fields = fields.sorted { $0.key < $1.key }.filter { $0.value.type != .boolean }.map(\.value.text)
        let names = [name, correspondent, type, folder, entry.text(.issuer), entry.text(.account), caption]
        let mail = [entry.text(.subject), entry.text(.sender)]
        return (names + mail).compactMap { $0 } + tags + albums + fields + attachments.map(\.name)
    }

    /// The text that is searched: a note's own, every side of a conflict too, and what was read from files.
    var searchedBlobs: [Blob] {
        let own = entry.standing(Field.original.name).filter { $0.text == Note.mediaType }.flatMap(\.blobs)
        return own + (text.map { [$0] } ?? []) + attachments.compactMap { entry.blob(Field.attachmentTexts[$0.name]) }
    }

    var automaticFields: [String] {
        ([Field.type, .date, .expires, .folder] + tags.map { Field.tags[$0] }).filter {
            entry[$0].map { $0.isAutomatic && !$0.isEmpty } == true
        }.map(\.name)
    }

    var hasSecrets: Bool { kind == .card || entry.facts.contains(where: \.isSecret) }

    var isReadable: Bool { original?.length ?? 0 > 0 && mediaType?.isReadable == true && !isMarkdown }
    var wasNeverRead: Bool { readings.contains { $0 == nil } }
    var isUnread: Bool { readings.contains { $0?.value.isEmpty != true } }

    /// How reading went, for the original and for each attachment that can be read.
    private var readings: [Fact?] {
        (isReadable ? [entry[.reading]] : []) + readableAttachments.map { entry[Field.attachmentTexts[$0.name]] }
    }

    var textProblem: String? {
        for name in readableAttachments.map(\.name) {
            if let problem = entry.text(Field.attachmentTexts[name]) { return "in \(name), \(problem)" }
        }
        guard let original, !isMarkdown else { return nil }
        if original.length == 0 { return "the file is empty" }
        if let problem = entry.text(.reading) { return problem }
        if text != nil || mediaType?.family == .video && !wasNeverRead { return nil }
        guard isReadable else { return "Coffer cannot read this kind of file (\(mediaType?.name ?? "unknown"))" }
        return wasNeverRead ? "it has not been read yet" : "no text was found in it"
    }

    /// Each value of each field that is in conflict.
    var conflicts: [String: [String]] {
        Dictionary(
            uniqueKeysWithValues: entry.conflictingFields.map { ($0, entry.standing($0).map(\.summary)) })
    }
}

extension Fact {
    /// Its value as a list may show it.
    fileprivate var summary: String {
        if isSecret { return Card.mask }
        if let blob = blobs.first { return "\(text), \(byteCount(blob.length))" }
        return Field.custom.member(in: field) == nil ? text : FieldValue(stored: text).text
    }
}
