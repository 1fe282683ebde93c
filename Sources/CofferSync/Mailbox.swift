import CofferCrypto
import CofferStore

/// Pairing's messages as files in a store. Their names and bytes look random to anyone without the code.
struct Mailbox {
    enum Letter: String, CaseIterable {
        /// Says that the code is waiting to be used.
        case offer
        case hello
        case answer
    }

    let store: any ObjectStore
    let code: PairingCode

    func put(_ letter: Letter, _ message: [UInt8]) throws {
        let value = ByteWriter.encode { $0.counted(message) }
        try store.put(
            key(letter),
            .bytes(SmallObject.seal(value, key: code.key(for: "mailbox"), context: Context(letter.rawValue))))
    }

    /// Nil if it is not there, or not all there yet.
    func read(_ letter: Letter) throws -> [UInt8]? {
        try store.read(key(letter), range: 0..<1 << 17).flatMap { sealed in
            SmallObject.open(sealed, key: code.key(for: "mailbox"), context: Context(letter.rawValue)) {
                try $0.counted()
            }
        }
    }

    /// What cannot be deleted is sealed under a code that is now worthless.
    func clear(_ letters: [Letter] = Letter.allCases) {
        for letter in letters { try? store.delete(key(letter)) }
    }

    func key(_ letter: Letter) -> String {
        "pairing/\(ObjectName(derivedFrom: code.key(for: "mailbox"), for: Context("\(letter.rawValue) name")))"
    }
}
