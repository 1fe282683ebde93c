import CofferCrypto
import CofferStore

/// A store that this device syncs a space with, and what the device remembers of it.
package struct Remote: Equatable, Sendable {
    /// As a relay last told them.
    struct MailCounts: Equatable {
        var held = 0
        var discarded = 0
    }

    package static let peerScheme = "peer://"

    var id = Identifier<Remote>.random()
    package let name: String
    package let location: String
    package var credentials: [String: String]
    /// Nothing is ever deleted there.
    package internal(set) var isBackup: Bool
    /// When it last held all that this device had, or 0.
    var lastSync = 0
    /// Only a whole sync may empty it: a remote with none is taken to have the packs of its facts.
    var lastProblem = ""
    /// Whether it has ever held the space, under any key. If it then looks empty, it may only be unmounted.
    var hasHeld = false
    /// How many segments of earlier keys it was last seen to have.
    var oldSegments = 0
    /// When a relay last said that it will delete the account, or 0.
    var deletion = 0
    var mail = MailCounts()
    /// Pairing files to delete, each with the time after which it is of no use.
    var expiring: [String: Int] = [:]
    /// The live segments that were verified there, each with a digest of how it was listed then.
    var seen: [Segment.ID: [UInt8]] = [:]

    package init(name: String, location: String, credentials: [String: String] = [:], isBackup: Bool = false) {
        (self.name, self.location, self.credentials, self.isBackup) = (name, location, credentials, isBackup)
    }

    /// Another device looks after its own folder, and may itself rely on this one for what it has evicted.
    package var isPeer: Bool { location.hasPrefix(Self.peerScheme) }

    /// A web address with no password: WebDAV always has one.
    package var isRelay: Bool {
        ["https://", "http://"].contains(where: location.trimmed.lowercased().hasPrefix)
            && credentials["password"] ?? "" == ""
    }

    init(from reader: inout ByteReader) throws {
        (id, name, location) = (try reader.id(), try reader.text(), try reader.text())
        credentials = Dictionary(try reader.list { (try $0.text(), try $0.text()) }) { $1 }
        (isBackup, lastSync, lastProblem) = (try reader.flag(), try reader.int64(), try reader.text())
        (hasHeld, oldSegments, deletion) = (try reader.flag(), try reader.number(), try reader.int64())
        mail = MailCounts(held: try reader.number(), discarded: try reader.number())
        expiring = Dictionary(try reader.list { (try $0.text(), try $0.int64()) }) { $1 }
        seen = Dictionary(try reader.list { (try $0.id(), try $0.counted()) }) { $1 }
    }

    func encode(to writer: inout ByteWriter) {
        writer.id(id)
        writer.text(name)
        writer.text(location)
        writer.list(credentials.sorted { $0.key < $1.key }) { writer, pair in
            writer.text(pair.key)
            writer.text(pair.value)
        }
        writer.byte(isBackup ? 1 : 0)
        writer.int64(lastSync)
        writer.text(lastProblem)
        writer.byte(hasHeld ? 1 : 0)
        writer.number(oldSegments)
        writer.int64(deletion)
        writer.number(mail.held)
        writer.number(mail.discarded)
        writer.list(expiring.sorted { $0.key < $1.key }) { writer, pair in
            writer.text(pair.key)
            writer.int64(pair.value)
        }
        writer.list(seen.sorted { $0.key < $1.key }) { writer, pair in
            writer.id(pair.key)
            writer.counted(pair.value)
        }
    }
}
