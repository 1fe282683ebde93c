import CofferCrypto
import CofferRelayMessages
import CofferStore

/// A message from a relay, opened and verified in memory.
struct Letter {
    let cover: LetterCover
    private let message: any ReadableFile

    /// Nil if the relay no longer has it.
    init?(_ id: String, from relay: any RelayAccount, identities: [AgeIdentity]) throws {
        guard let sealed = try relay.letter(id) else { return nil }
        do {
            let reader = try AgeFile(AgeSource(HeldFile(content: sealed))).open(with: .identities(identities))
            try reader.read(0..<reader.size) { _ in }
            let (cover, range) = try LetterCover.read(from: reader)
            guard cover.id == id else { throw MalformedData() }
            let path = FilePath("letter \(id.prefix(8))")
            self.cover = cover
            message = FileSlice(
                whole: OpenAgeFile(path: path, reader: reader), range: range, path: path,
                modified: min(max(cover.received, 0), 1 << 32) * 1_000_000_000)
        } catch let error where error is AgeError || error is MalformedData {
            throw CofferError(
                .damaged,
                "a letter is altered, or not sealed to this space. `coffer inbox discard \(id.prefix(8))` deletes it.")
        }
    }

    var arrival: Arrival {
        let subject = String(UnpackedMail.line(cover.subject).unicodeScalars.prefix(60)).replacing("/", with: "-")
            .trimmed
        var values = [
            Assignment(.kind, Item.Kind.mail.rawValue),
            Assignment(.name, (subject.isEmpty ? "message" : subject) + ".eml"),
            Delivery(cover).assignment,
        ]
        if case let sender = UnpackedMail.line(cover.sender), !sender.isEmpty {
            values.append(Assignment(.sender, sender))
        }
        var item = NewItem(
            source: message.path.description, values: values.map(\.automatic), id: Item.ID(ofLetter: cover.id))
        item.isSameEverywhere = true
        return Arrival(item: item, size: cover.size) { [message] in message }
    }
}
