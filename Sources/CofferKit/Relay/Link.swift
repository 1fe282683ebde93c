import CofferRelayMessages
import CofferStore
import FoundationEssentials

/// A copy of some items that waits on a relay for whoever has its URL.
public struct Link: Sendable, Identifiable {
    /// The longest that a link lasts without being renewed, in seconds.
    public static let longestLife = LinkState.longestLife

    /// 32 hex digits. It does not open the link.
    public let id: String
    /// When the relay deletes it.
    public let expires: Date
    /// How often the relay says that it has been opened.
    public let opens: Int
    /// How often it can be, if that is limited.
    public let limit: Int?
    /// Whether ten wrong passphrases have ended it.
    public let isLocked: Bool
    /// Its size on the relay.
    public let size: Int
    /// Those of its items that the space still has.
    public let items: [Item]
}

/// How to make a link.
public struct LinkOptions: Sendable {
    /// How many seconds it lasts.
    public var seconds: Int
    /// How often it can be opened, or nil for no limit.
    public var limit: Int?
    /// What the receiver needs beside the URL.
    public var passphrase: Passphrase?
    /// As for `export`, but one file that cannot be cleaned refuses the whole link.
    public var strip: Stripping?
    /// The name of the relay, if this device has several.
    public var relay: String?

    /// With no limit on opens, and no passphrase.
    public init(seconds: Int) { self.seconds = seconds }
}

/// A link that has just been made.
public struct NewLink: Sendable {
    /// The link, as `links` gives it.
    public let link: Link
    /// It holds the key, which is stored nowhere.
    public let url: String
    /// What went into it.
    public let files: [ExportReport.Exported]
}

/// What a space keeps of a link: never its key.
struct LinkRecord {
    /// Milliseconds since 1970.
    let ends: Int
    let items: [Item.ID]

    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            writer.int64(ends)
            writer.list(items) { $0.id($1.value) }
        }
    }
}

extension LinkRecord {
    init?(_ fact: Fact?) {
        let record = try? ByteReader.decode(fact?.value ?? []) { reader in
            LinkRecord(ends: try reader.int64(), items: try reader.list { Item.ID(value: try $0.id()) })
        }
        guard let record else { return nil }
        self = record
    }
}
