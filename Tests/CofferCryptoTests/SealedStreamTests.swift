import CofferCrypto
import CofferTestSupport
import Testing

struct SealedStreamTests {
    let key = SecretKey.random()
    let context = Context("test", id: [1])

    func open(_ sealed: some Sequence<UInt8>) throws -> [UInt8] {
        try SealedStream.open(Array(sealed), key: key, context: context)
    }

    @Test(arguments: [0, 1, 65_535, 65_536, 65_537, 131_072, 200_000])
    func everyLengthComesBack(length: Int) throws {
        let sealed = SealedStream.seal(noise(length), key: key, context: context)
        #expect(sealed.count == 64 + length + 16 * max(1, (length + 65_535) / 65_536))
        #expect(try open(sealed) == noise(length))
    }

    @Test func theSameBytesNeverSealAlike() {
        let (first, second) = (
            SealedStream.seal(noise(99), key: key, context: context),
            SealedStream.seal(noise(99), key: key, context: context)
        )
        #expect(first.suffix(99) != second.suffix(99))
    }

    @Test func everyFlippedByteAndEveryCutIsNoticed() {
        let sealed = SealedStream.seal(noise(100), key: key, context: context)
        for position in sealed.indices {
            var flipped = sealed
            flipped[position] ^= 1
            #expect(throws: CryptoError.notAuthentic) { try open(flipped) }
            #expect(throws: CryptoError.notAuthentic) { try open(sealed[..<position]) }
        }
    }

    @Test func chunksCannotBeDroppedMovedOrBorrowed() throws {
        func parts() -> [ArraySlice<UInt8>] {
            let sealed = SealedStream.seal(noise(3 * 65_536), key: key, context: context)
            return [sealed[..<64]] + (0..<3).map { sealed[(64 + $0 * 65_552)...].prefix(65_552) }
        }
        let (own, other) = (parts(), parts())
        #expect(try open(own.joined()) == noise(3 * 65_536))
        for order in [[0, 1, 2], [0, 1, 3], [0, 2, 1, 3], [0, 1, 2, 3, 3], [0]] {
            #expect(throws: CryptoError.notAuthentic) { try open(order.flatMap { own[$0] }) }
        }
        #expect(throws: CryptoError.notAuthentic) { try open([own[0], own[1], other[2], own[3]].joined()) }
    }

    @Test func theHeaderCommitsToItsKeyAndContext() {
        let header = SealedStream(key: key, context: context).header
        #expect(throws: CryptoError.notAuthentic) { try SealedStream(header: header, key: .random(), context: context) }
        #expect(throws: CryptoError.notAuthentic) {
            try SealedStream(header: header, key: key, context: Context("test", id: [2]))
        }
        #expect(throws: CryptoError.notAuthentic) {
            try SealedStream(header: header, key: key, context: Context("other", id: [1]))
        }
    }
}
