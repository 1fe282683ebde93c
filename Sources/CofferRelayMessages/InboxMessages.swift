import CofferCrypto
import CofferStore

/// What an account asks of its inbox.
package struct InboxTerms: RelayMessage, Equatable {
    /// What becomes of mail from a sender who is not approved.
    package enum Policy: String, Codable, Sendable, CaseIterable {
        /// It is discarded.
        case approved
        /// It is held until the user decides.
        case hold
        /// It is delivered.
        case anyone
    }

    package static let mostSenders = 1000

    /// 16 bytes. The relay derives the address from it and the account, so that no account can take another's.
    package let seed: String
    /// An `age1…` key.
    package let recipient: String
    package let policy: Policy
    /// Sorted, each as `digest(of:seed:)` gives it.
    package let senders: [String]

    package init(seed: String, recipient: String, policy: Policy, approving senders: [String]) {
        (self.seed, self.recipient, self.policy) = (seed, recipient, policy)
        self.senders = senders.map { Self.digest(of: $0, seed: seed) }.sorted()
    }

    /// By the address, or by its `@domain`.
    package func approves(_ address: String) -> Bool {
        guard let at = address.utf8.lastIndex(of: UInt8(ascii: "@")) else { return false }
        return [address, String(address[at...])].contains { senders.contains(Self.digest(of: $0, seed: seed)) }
    }

    /// Changes when the terms do.
    package func digest() throws -> String { SHA256.hash(try json()).hex }

    private static func digest(of sender: String, seed: String) -> String {
        Array(SHA256.hash(Context("inbox sender", id: Array((seed + sender.lowercased()).utf8)).bytes).prefix(16)).hex
    }
}

package struct InboxState: RelayMessage, Equatable {
    package let address: String
    /// The digest of the terms in force.
    package let terms: String

    package init(address: String, terms: String) { (self.address, self.terms) = (address, terms) }
}

package struct LetterList: RelayMessage {
    package struct Entry: Codable, Sendable, Equatable {
        /// 32 hex digits.
        package let id: String
        package let size: Int
        package let held: Bool

        package init(id: String, size: Int, held: Bool) { (self.id, self.size, self.held) = (id, size, held) }
    }

    /// The oldest first.
    package let letters: [Entry]

    package init(letters: [Entry]) { self.letters = letters }
}

/// What the relay says about one message. A letter is one age file, so its cover and its message cannot be parted or
/// swapped. Inside are the cover's length in 8 bytes, the cover, the message, and zeros.
package struct LetterCover: RelayMessage, Equatable {
    package static let largestSize = 1 << 18

    /// 32 random hex digits, as the relay lists the letter.
    package var id = Random.bytes(16).hex
    package var received = 0
    /// The address in `From`. Empty unless there is exactly one.
    package var sender = ""
    package var subject = ""
    /// Whether the operator's mail server vouched for the sender's domain.
    package var verified = false
    /// The names of the attachments that were taken out, and of those that are archives.
    package var dropped: [String] = []
    package var archives: [String] = []
    /// The message's length.
    package var size = 0

    package init() {}

    /// Seals a message under this cover.
    package func seal(_ message: UnsafeRawBufferPointer, to recipient: AgeRecipient) throws -> [UInt8] {
        var (cover, sealed) = (self, [UInt8]())
        cover.size = message.count
        let json = try cover.json()
        guard json.count <= Self.largestSize else { throw MalformedData() }
        let head = ByteWriter.encode { $0.int64(json.count) } + json
        let length = head.count + message.count
        let writer = try AgeWriter(to: .recipients([recipient])) { sealed += $0 }
        try head.withUnsafeBytes(writer.append)
        try writer.append(message)
        try [UInt8](repeating: 0, count: Padding.paddedSize(length) - length).withUnsafeBytes(writer.append)
        try writer.finish()
        return sealed
    }

    /// Also gives where the message lies.
    package static func read(from letter: AgeReader) throws -> (cover: LetterCover, message: Range<Int>) {
        func bytes(_ range: Range<Int>) throws -> [UInt8] {
            var bytes: [UInt8] = []
            try letter.read(range) { bytes += $0 }
            return bytes
        }
        let length = try ByteReader.decode(bytes(0..<8)) { try $0.int64() }
        guard (0...largestSize).contains(length) else { throw MalformedData() }
        let (cover, start) = (try LetterCover(json: bytes(8..<8 + length)), 8 + length)
        guard cover.size >= 0, cover.size <= letter.size - start else { throw MalformedData() }
        return (cover, start..<start + cover.size)
    }
}
