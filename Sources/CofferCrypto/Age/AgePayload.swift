/// The cipher of an age file's chunks. Each binds its position, and whether it is the last.
struct AgePayload {
    static let nonceSize = 16
    static let chunkSize = 64 << 10
    static let tagSize = 16
    static let sealedChunkSize = chunkSize + tagSize

    private let key: SecretKey

    init(fileKey: AgeFileKey, nonce: [UInt8]) { key = fileKey.derived(salt: nonce, for: "payload") }

    func seal(_ plain: [UInt8], at index: Int, isLast: Bool) -> [UInt8] {
        ChaChaPoly.seal(plain, key: key, nonce: Self.nonce(index, isLast))
    }

    func open(_ sealed: [UInt8], at index: Int, isLast: Bool) throws(AgeError) -> [UInt8] {
        do {
            return try ChaChaPoly.open(sealed, key: key, nonce: Self.nonce(index, isLast))
        } catch {
            throw .damagedPayload
        }
    }

    private static func nonce(_ index: Int, _ isLast: Bool) -> [UInt8] {
        (0..<11).reversed().map { UInt8(truncatingIfNeeded: index >> (8 * $0)) } + [isLast ? 1 : 0]
    }
}
