import CofferRelayMessages
import CofferStore

/// What a relay said of a message that came through the inbox. A relay that is broken into can say anything.
public struct Delivery: Sendable, Equatable {
    /// Whether the operator's mail server vouched for the domain in `Item.sender`.
    public let isVerified: Bool
    /// The names of the attachments that were taken out, since they could run.
    public let dropped: [String]
    /// The names of those that are archives, which nothing has looked into.
    public let archives: [String]

    var assignment: Assignment {
        let bytes = ByteWriter.encode { writer in
            writer.byte(isVerified ? 1 : 0)
            for names in [dropped, archives] { writer.list(names) { $0.text($1) } }
        }
        return Assignment(.delivery, bytes: bytes).automatic
    }
}

extension Delivery {
    init(_ cover: LetterCover) {
        func shown(_ names: [String]) -> [String] { Label.fitting(names.prefix(100).map(UnpackedMail.line)) }
        self.init(isVerified: cover.verified, dropped: shown(cover.dropped), archives: shown(cover.archives))
    }

    init?(_ fact: Fact?) {
        guard let fact,
            let delivery = try? ByteReader.decode(
                fact.value,
                { reader in
                    Delivery(
                        isVerified: try reader.flag(), dropped: try reader.list { try $0.text() },
                        archives: try reader.list { try $0.text() })
                })
        else { return nil }
        self = delivery
    }
}
