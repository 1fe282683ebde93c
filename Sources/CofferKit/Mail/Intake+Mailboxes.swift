extension Intake {
    /// As `take`, but an mbox with several messages becomes an item for each, unless it is to be of another kind.
    func take(splittingMailboxes arrivals: [Arrival]) {
        var (candidates, plain): ([Arrival], [Arrival]) = ([], [])
        take(arrivals) { candidates.append($0) }
        for arrival in candidates {
            let kind = arrival.item.values.first { $0.field.name == Field.kind.name }?.value
            // A file that cannot be opened is reported by `take`.
            guard failure == nil, kind?.elementsEqual(Item.Kind.mail.rawValue.utf8) ?? true,
                let mailbox = try? Mailbox(arrival.open())
            else {
                plain.append(arrival)
                continue
            }
            take(plain)
            plain = []
            take(mailbox, arriving: arrival)
        }
        take(plain)
    }

    private func take(_ mailbox: consuming Mailbox, arriving arrival: Arrival) {
        let stem = FileName(arrival.item.name ?? "message").stem
        var count = 0
        do {
            while !mailbox.isFinished {
                if let failure { throw failure }
                let messages = try mailbox.nextMessages()
                if count == 0, messages.count == 1, mailbox.isFinished { return take([arrival]) }
                take(
                    messages.map { message in
                        count += 1
                        let values =
                            arrival.item.values.filter { $0.field.name != Field.name.name }
                            + [Assignment(.name, "\(stem)-\(count).eml")]
                        let item = NewItem(source: "\(arrival.item.source), message \(count)", values: values)
                        return Arrival(item: item, size: message.slice.range.count) { message }
                    })
            }
        } catch {
            skip(Skipped("\(arrival.item.source), from message \(count + 1) on", because: error))
        }
    }
}
