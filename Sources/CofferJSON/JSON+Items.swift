import CofferKit

extension JSON {
    package init(_ item: Item, adding extra: [(String, JSON)] = []) {
        var members: [(String, JSON)] = [
            ("id", JSON(item.id.description)), ("kind", JSON(item.kind.rawValue)), ("title", JSON(item.title)),
            ("name", JSON(item.name)), ("size", JSON(item.size)), ("media_type", JSON(item.mediaType)),
            ("tags", JSON(item.tags)), ("folder", JSON(item.folder)), ("added", JSON(Timestamp.text(item.added))),
            ("date", JSON(item.date?.description)), ("type", JSON(item.type)),
            ("correspondent", JSON(item.correspondent)), ("favourite", JSON(item.isFavourite)),
            ("fields", JSON(item.fields) { JSON($0) }), ("protected", JSON(item.isProtected)),
            ("conflict", JSON(!item.conflicts.isEmpty)),
        ]
        if !item.marks.isEmpty {
            members += [("marks", JSON(item.marks.map(\.description))), ("withheld", JSON(item.isWithheld))]
        }
        for (key, number) in [("pages", item.pages), ("width", item.width), ("height", item.height)] where number != nil
        {
            members.append((key, JSON(number)))
        }
        members +=
            item.photoMembers + [("has_thumbnail", JSON(item.hasThumbnail)), ("reviewed", JSON(item.isReviewed))]
        if [.note, .code, .card].contains(item.kind) { members.append(("pinned", JSON(item.isFavourite))) }
        if item.kind == .note || item.isArchived { members.append(("archived", JSON(item.isArchived))) }
        if let day = item.expires { members.append(("expires", JSON(day.description))) }
        if let title = item.suggestedTitle { members.append(("suggested_title", JSON(title))) }
        if !item.automaticFields.isEmpty { members.append(("automatic", JSON(item.automaticFields))) }
        if let time = item.modified { members.append(("modified", JSON(Timestamp.text(time)))) }
        if item.kind == .mail { members += [("subject", JSON(item.subject)), ("from", JSON(item.sender))] }
        if item.hasUsedAI { members.append(("ai", JSON(true))) }
        if item.isRefusedToAI { members.append(("ai_refused", JSON(true))) }
        if let delivery = item.delivery { members.append(("delivery", JSON(delivery))) }
        if item.kind == .note || item.kind == .mail || !item.attachments.isEmpty {
            let files = JSON(item.attachments) {
                ["name": JSON($0.name), "size": JSON($0.size), "media_type": JSON($0.mediaType)]
            }
            members.append(("attachments", files))
        }
        if !item.maskedFields.isEmpty { members.append(("masked", JSON(item.maskedFields) { JSON($0) })) }
        if !item.conflicts.isEmpty { members.append(("conflicts", JSON(item.conflicts) { JSON($0) })) }
        if let time = item.trashed { members.append(("trashed", JSON(Timestamp.text(time)))) }
        if let problem = item.textProblem { members.append(("text_problem", JSON(problem))) }
        self = .object(members + extra)
    }

    package init(_ items: [Item]) { self.init(items) { JSON($0) } }

    package init(_ skipped: [Skipped]) {
        self.init(skipped) { ["source": JSON($0.source), "reason": JSON($0.reason)] }
    }

    /// Numbers and truth values are JSON's own, if they are well formed.
    private init(_ value: FieldValue) {
        let isLiteral =
            [.number, .boolean].contains(value.type) && (try? FieldValue(value.text, as: value.type)) == value
        self = isLiteral ? .literal(value.text) : .string(value.text)
    }
}

extension JSON {
    package init(_ code: Code) {
        self = [
            "id": JSON(code.item.id.description), "type": JSON(code.settings.kind.rawValue),
            "issuer": JSON(code.issuer), "account": JSON(code.account),
            "algorithm": JSON(code.settings.algorithm.rawValue), "digits": JSON(code.settings.digits),
            "period": JSON(code.settings.period), "counter": JSON(code.counter), "code": JSON(code.value),
            "seconds_left": JSON(code.secondsLeft), "pinned": JSON(code.item.isFavourite),
            "groups": JSON(code.item.tags), "note": JSON(code.item.fields["note"]?.text),
        ]
    }
}

extension Item {
    /// The keys that every listing has. Coordinates are left to `show`.
    fileprivate var photoMembers: [(String, JSON)] {
        let isMedia =
            [.photo, .video].contains(kind) || ["image/", "video/"].contains { mediaType?.hasPrefix($0) == true }
        var members = [("albums", JSON(albums))]
        if isMedia || caption != nil { members.append(("caption", JSON(caption))) }
        if isMedia || taken != nil { members.append(("taken", JSON(taken))) }
        if isMedia || location != nil { members.append(("has_location", JSON(location != nil))) }
        if let duration { members.append(("duration", JSON(duration))) }
        return members
    }

    package var locationMembers: [(String, JSON)] {
        guard let location else { return [] }
        return [
            (
                "location",
                ["latitude": JSON(location.latitude), "longitude": JSON(location.longitude)]
            )
        ]
    }
}
