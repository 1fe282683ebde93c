import CofferCrypto
import CofferStore
import FoundationEssentials

/// A JSON body that a relay and its clients exchange. Keys are in snake case, times are seconds since 1970, and
/// bytes are lower-case hex. docs/relay-openapi.json has the routes.
package protocol RelayMessage: Codable, Sendable {}

extension RelayMessage {
    package init(json: [UInt8]) throws {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        do {
            self = try decoder.decode(Self.self, from: Data(json))
        } catch {
            throw MalformedData()
        }
    }

    package func json() throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.keyEncodingStrategy = .convertToSnakeCase
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        return Array(try encoder.encode(self))
    }
}

/// Says that a server is a relay.
package struct RelayGreeting: RelayMessage, Equatable {
    package var service = "coffer-relay"
    package var version = 1

    package init() {}
}

/// The body of every refusal.
package struct RelayRefusal: RelayMessage, Error {
    /// Open, so that a client can show the message of a later relay's refusal.
    package struct Code: RawRepresentable, Codable, Hashable, Sendable {
        package static let invalid = Code(rawValue: "invalid")
        package static let signature = Code(rawValue: "signature")
        package static let clock = Code(rawValue: "clock")
        package static let replayed = Code(rawValue: "replayed")
        package static let noAccount = Code(rawValue: "no-account")
        /// The key had an account, which a rotation has moved to another.
        package static let moved = Code(rawValue: "moved")
        package static let invite = Code(rawValue: "invite")
        package static let forbidden = Code(rawValue: "forbidden")
        package static let wrongVerifier = Code(rawValue: "wrong-verifier")
        package static let noRoute = Code(rawValue: "no-route")
        package static let notFound = Code(rawValue: "not-found")
        package static let conflict = Code(rawValue: "conflict")
        /// The link has had too many wrong tries.
        package static let locked = Code(rawValue: "locked")
        package static let tooLarge = Code(rawValue: "too-large")
        package static let tooMany = Code(rawValue: "too-many")
        package static let quota = Code(rawValue: "quota")
        package static let unavailable = Code(rawValue: "unavailable")

        package let rawValue: String

        package init(rawValue: String) { self.rawValue = rawValue }
    }

    package let code: Code
    /// A lower-case clause.
    package let message: String
    /// With `wrongVerifier`.
    package var triesLeft: Int?

    package init(_ code: Code, _ message: String) { (self.code, self.message) = (code, message) }
}

package struct Registration: RelayMessage {
    package let invite: String

    package init(invite: String) { self.invite = invite }
}

/// Moves an account to a new key. The old key signs the request, and the new one the proof.
package struct KeyMove: RelayMessage {
    package let key: String
    package let proof: String

    package init(from old: [UInt8], to new: Ed25519, host: String) {
        (key, proof) = (new.publicKey.hex, new.sign(Self.claim(old, host)).hex)
    }

    /// The new key, if it has agreed.
    package func provenKey(from old: [UInt8], host: String) -> [UInt8]? {
        guard let key = [UInt8](hex: key.utf8), let proof = [UInt8](hex: proof.utf8) else { return nil }
        return Ed25519.isValid(proof, of: Self.claim(old, host), by: key) ? key : nil
    }

    private static func claim(_ old: [UInt8], _ host: String) -> [UInt8] {
        Context("relay key move", id: old + Array(host.lowercased().utf8)).bytes
    }
}

package struct AccountState: RelayMessage, Equatable {
    /// Bytes of objects and links. Letters have limits of their own.
    package var used = 0
    package var quota = 0
    /// When the account will be deleted, if that has been asked for.
    package var deletion: Int?
    /// Whether this relay takes mail at all.
    package var takesMail = false
    package var inbox: InboxState?
    /// Letters that wait to be filed, and those that are held. There may be some while the inbox is off.
    package var waiting = 0
    package var held = 0
    /// How many messages to its address have ever been discarded for being over a limit.
    package var discarded = 0

    package init() {}
}

/// Counts an account's changes.
package struct ChangeCursor: RelayMessage {
    package let cursor: Int

    package init(cursor: Int) { self.cursor = cursor }
}

package struct ObjectPage: RelayMessage {
    package struct Entry: Codable, Sendable {
        package let key: String
        package let size: Int
        package let stamp: String

        package init(key: String, size: Int, stamp: String) { (self.key, self.size, self.stamp) = (key, size, stamp) }
    }

    /// In the order of their keys' bytes.
    package let objects: [Entry]
    /// Whether there are more after the last.
    package let more: Bool

    package init(objects: [Entry], more: Bool) { (self.objects, self.more) = (objects, more) }
}
