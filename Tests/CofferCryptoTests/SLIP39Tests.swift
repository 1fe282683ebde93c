import CofferStore
import CofferTestSupport
import Testing

@testable import CofferCrypto

struct SLIP39Tests {
    let secret = SecretBytes(copying: noise(16))
    let none = SecretBytes(copying: [])

    func split(_ secret: SecretBytes, _ threshold: Int, of count: Int, seed: Int = 1) throws -> [Share] {
        var generator = SeededGenerator(seed: seed)
        let shares = Share.split(secret, threshold: threshold, count: count) { bytes in
            for index in bytes.indices { bytes[index] = generator.next() }
        }
        return try #require(shares)
    }

    func read(_ text: String) throws -> Share { try Share(words: text.split(separator: " ").map(String.init)) }

    func combine(_ shares: [Share], passphrase: String = "") throws -> SecretBytes {
        let result = try #require(shares.first).set.combine(shares, passphrase: SecretBytes(copying: passphrase.utf8))
        #expect(result.misfits.isEmpty)
        return result.secret
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func theStandardsVectorsPassOrFailAsItSays() throws {
        let rows = try #require(SharedSamples.json("vectors/slip39-vectors.json") as? [[Any]])
        #expect(rows.count == 45)
        let failures = [
            ("checksum", "wrongChecksum"), ("padding", "malformed"), ("greater group", "malformed"),
            ("length", "wrongCount"), ("duplicate", "mismatch"), ("digest", "mismatch"),
            ("mismatching", "contradictory"), ("exponents", "contradictory"),
        ]
        for row in rows {
            let (name, texts) = (try #require(row[0] as? String), try #require(row[1] as? [String]))
            let expected = try #require((row[2] as? String).flatMap { [UInt8](hex: $0.utf8) })
            guard expected.isEmpty else {
                let shares = try texts.map(read)
                #expect(try combine(shares, passphrase: "TREZOR") == SecretBytes(copying: expected), "\(name)")
                #expect(shares.map { $0.words.joined(separator: " ") } == texts, "\(name)")
                continue
            }
            // Whichever share is taken to be of the right set.
            for text in texts {
                let error = #expect(throws: (any Error).self, "\(name)") {
                    try read(text).set.combine(texts.map(read), passphrase: none)
                }
                let failure = failures.first { name.contains($0.0) }?.1 ?? "tooFew"
                #expect(error.map { "\($0)".hasPrefix(failure) } == true, "\(name)")
            }
        }
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func theWordListIsTheStandards() throws {
        let list = String(
            decoding: try contents(of: "\(SharedSamples.folder)/vectors/slip39-wordlist.txt"), as: UTF8.self)
        #expect(shareWords.split(whereSeparator: \.isWhitespace) == list.split(separator: "\n"))
    }

    @Test(
        .enabled(if: ShamirMnemonic.isExpected, "shamir-mnemonic is absent: `make test` installs it"),
        arguments: [(1, 1, 16), (2, 3, 16), (3, 5, 16), (2, 16, 18), (16, 16, 16), (4, 7, 32)])
    func sharesGoBothWaysWithTheReference(threshold: Int, count: Int, size: Int) throws {
        var generator = SeededGenerator(seed: count)
        let bytes = noise(size, seed: count)
        let secret = SecretBytes(copying: bytes)
        let ours = try split(secret, threshold, of: count).shuffled(using: &generator).prefix(threshold)
        #expect(try ShamirMnemonic.combine(ours.map { $0.words.joined(separator: " ") }) == bytes)
        for isExtendable in [true, false] {
            let theirs = try ShamirMnemonic.split(bytes, groups: [(threshold, count)], isExtendable: isExtendable)
            #expect(try combine(theirs.shuffled(using: &generator).prefix(threshold).map(read)) == secret)
        }
    }

    @Test(.enabled(if: ShamirMnemonic.isExpected, "shamir-mnemonic is absent: `make test` installs it"))
    func groupsCombineWithSharesToSpare() throws {
        let shares = try ShamirMnemonic.split(
            noise(16), groups: [(1, 1), (2, 3), (3, 4)], needing: 2, passphrase: "a b"
        )
        .map(read)
        for chosen in [Array(0..<8), [0, 1, 3], [4, 0, 1, 2], [2, 3, 5, 6, 7]] {
            #expect(try combine(chosen.map { shares[$0] }, passphrase: "a b") == secret)
        }
        #expect(throws: ShareSet.Problem.tooFew(missing: 1)) { try combine([0, 4, 5].map { shares[$0] }) }
    }

    @Test func anyThreeOfFiveDoAndNoTwo() throws {
        let shares = try split(secret, 3, of: 5)
        for mask in 1..<32 {
            let chosen = shares.filter { mask >> $0.member & 1 == 1 }
            if chosen.count >= 3 {
                #expect(try combine(chosen) == secret)
            } else {
                #expect(throws: ShareSet.Problem.tooFew(missing: 3 - chosen.count)) { try combine(chosen + chosen) }
            }
        }
    }

    @Test(arguments: [2, 3]) func eachSplitHasNewValues(threshold: Int) throws {
        let sets = try (0..<2).map { _ in try #require(Share.split(secret, threshold: threshold, count: 4)) }
        let values = sets.joined().map { $0.value.withBytes { Array($0) } }
        #expect(Set(values).count == 8 && !values.contains(noise(16)))
    }

    @Test(arguments: [(0, 0), (0, 3), (1, 2), (3, 2), (2, 17), (-1, 1), (.max, .max)])
    func whatTheStandardForbidsIsNotSplit(threshold: Int, count: Int) {
        #expect(Share.split(secret, threshold: threshold, count: count) == nil)
    }

    @Test func oneWrongWordIsLocatedWhereverItIs() throws {
        var generator = SeededGenerator(seed: 2)
        let list = shareWords.split(whereSeparator: \.isWhitespace).map(String.init)
        let words = try split(secret, 2, of: 2)[0].words
        // In the second word, "academic" also clears the flag that chooses the checksum.
        for (position, word) in words.indices.map({ ($0, generator.pick(list)) }) + [(1, "academic")] {
            var typed = words
            typed[position] = word
            #expect(throws: Share.Problem.wrongChecksum(suspect: position + 1)) { try Share(words: typed) }
        }
        var swapped = words
        swapped.swapAt(7, 8)
        #expect(throws: Share.Problem.wrongChecksum(suspect: nil)) { try Share(words: swapped) }
    }

    @Test(arguments: [0, 4, 8, 15]) func anAlteredShareIsToldFromTheRest(position: Int) throws {
        var shares = try split(secret, 8, of: 16)
        let altered = Share(set: shares[0].set, group: 0, member: position, threshold: 8, value: secret)
        shares[position] = altered
        let result = try altered.set.combine(shares, passphrase: none)
        #expect(result.secret == secret && result.misfits == [altered])
        #expect(throws: ShareSet.Problem.mismatch) { try combine(Array(shares[(position / 8 * 8)...].prefix(8))) }
    }

    /// The product is from FIPS 197, section 4.2.
    @Test func theFieldIsThatOfAES() {
        #expect(GF256.product(0x57, 0x83) == 0xc1)
        #expect((1...UInt8.max).allSatisfy { GF256.product($0, GF256.inverse($0)) == 1 })
    }
}
