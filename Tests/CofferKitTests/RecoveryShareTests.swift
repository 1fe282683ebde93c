import CofferStore
import CofferTestSupport
import Testing

@testable import CofferCrypto
@testable import CofferKit

struct RecoveryShareTests {
    let phrase = RecoveryPhrase(entropy: SecretBytes(copying: noise(16)))

    func split(_ threshold: Int, of count: Int, secret: [UInt8] = noise(16), seed: Int = 1) throws -> [[String]] {
        var generator = SeededGenerator(seed: seed)
        let shares = Share.split(SecretBytes(copying: secret), threshold: threshold, count: count) { bytes in
            for index in bytes.indices { bytes[index] = generator.next() }
        }
        return try #require(shares).map(\.words)
    }

    static func line(_ words: some Collection<String>) -> String { words.joined(separator: " ") }

    static func rows(_ words: [String], of width: Int) -> [String] {
        stride(from: 0, to: words.count, by: width).map { line(words[$0...].prefix(width)) }
    }

    static func numbered(_ words: [String]) -> [String] { words.enumerated().map { "\($0 + 1). \($1)" } }

    static let forms: [String: @Sendable ([String]) -> String] = [
        "plain": { line($0) },
        "shouted": { "\u{feff}  " + $0.joined(separator: ",\t").uppercased() + "\r" },
        "cut": { line($0.map { String($0.prefix(4)) }) },
        "labelled": { "Anna's share 1: " + line($0) },
        "headed": { "Share 1 of 3\n" + line($0) + "\n" },
        "quoted": { "\"\(line($0))\"," },
        "a word a line": { $0.joined(separator: "\r\n") },
        "wrapped": { rows($0, of: 13).joined(separator: "\n") },
        "in blocks": { rows($0, of: 5).joined(separator: "\n\n") },
        "numbered": { line(numbered($0)) },
        "a numbered list": { "1 of 3\n" + numbered($0).joined(separator: "\n") + "\nKeep this safe and dry.\n\u{c}" },
        "two columns": { words in
            zip(numbered(words), numbered(words)[10...] + [""]).prefix(10).map { "\($0)   \($1)" }.joined(
                separator: "\n")
        },
    ]

    func refusal(_ texts: [String]) -> String {
        let error = #expect(throws: CofferError.self) { try RecoveryPhrase(combining: texts) }
        #expect(error?.code == .locked)
        return error?.description ?? ""
    }

    func warnings(_ texts: [String]) throws -> [String] {
        var warnings: [String] = []
        #expect(try RecoveryPhrase(combining: texts) { warnings.append($0) } == phrase)
        return warnings
    }

    @Test func aSplitPhraseComesBack() throws {
        let shares = try phrase.split(threshold: 3, count: 5)
        #expect(shares.map(\.number) == [1, 2, 3, 4, 5] && shares.allSatisfy { $0.threshold == 3 })
        #expect(try warnings([4, 0, 2].map { Self.line(shares[$0].words) }) == [])
        #expect(#expect(throws: CofferError.self) { try phrase.split(threshold: 1, count: 2) }?.code == .invalid)
    }

    @Test(arguments: forms.keys.sorted()) func sharesAreReadAsPeopleWriteThem(name: String) throws {
        let texts = try split(3, of: 3).map(try #require(Self.forms[name]))
        #expect(try warnings(texts) == [] && warnings([texts.joined(separator: "\n")]) == [])
    }

    @Test(arguments: forms.keys.sorted()) func mistypedSharesAreNamedInEveryForm(name: String) throws {
        var shares = try split(2, of: 5)
        (shares[1][0], shares[2][13]) = ("qqqq", "zero")
        shares[3].remove(at: 8)
        let found = try warnings([shares.map(try #require(Self.forms[name])).joined(separator: "\n")])
        try #require(found.count == 3, "\(found)")
        #expect(found[0].hasPrefix("share 2 in") && found[0].contains("word 1, \"qqqq\""))
        #expect(found[1].hasPrefix("share 3 in") && found[1].contains("word 14 seems"))
        #expect(found[2].hasPrefix("share 4 in") && found[2].contains("has 19"))
    }

    @Test func aSlipIsAnsweredWithTheWordThatWasMeant() throws {
        var shares = try split(2, of: 2)
        let meant = shares[1][6]
        shares[1][6] = String(meant.prefix(1) + meant)
        let message = refusal(shares.map(Self.line))
        #expect(message.hasPrefix("share 2 is mistyped: word 7,") && message.contains("mean \(meant),"))
        #expect(message.hasSuffix("1 more share is needed: this set takes 2."))
    }

    @Test func theShareOfAnotherSetIsTheOneNamed() throws {
        let (ours, other) = (try split(3, of: 5).map(Self.line), try split(3, of: 5, seed: 2).map(Self.line))
        #expect(refusal([other[0], ours[1], ours[2]]).hasPrefix("share 1 is from another set than share 2.\n1 more"))
        #expect(try warnings([other[0]] + ours) == ["share 1 is from another set than share 2."])
    }

    @Test func aRepeatedShareCountsOnce() throws {
        let shares = try split(3, of: 3).map(Self.line)
        #expect(
            refusal([shares[0], shares[0].uppercased()]).hasPrefix("share 2 is the same share as share 1.\n2 more"))
        #expect(try warnings([shares[0]] + shares) == [])
    }

    @Test func twoCompleteSetsMustAgree() throws {
        let ours = try split(2, of: 2).map(Self.line)
        #expect(try warnings(ours + split(2, of: 2, seed: 2).map(Self.line)).count == 2)
        let theirs = try split(2, of: 2, secret: noise(16, seed: 2), seed: 2).map(Self.line)
        #expect(refusal(ours + theirs).contains("different phrases"))
    }

    @Test func anAlteredShareWithAGoodChecksumIsNamed() throws {
        let shares = try split(2, of: 3)
        let altered = Share(
            set: try Share(words: shares[0]).set, group: 0, member: 0, threshold: 2, value: phrase.entropy)
        let texts = [altered.words, shares[1], shares[2]].map(Self.line)
        #expect(refusal(Array(texts[..<2])).contains("do not fit together"))
        #expect(try warnings(texts).map { $0.prefix(20) } == ["share 1 does not fit"])
    }

    @Test func whatIsNoShareOfAPhraseIsRefused() throws {
        #expect(refusal(try split(2, of: 2, secret: noise(32)).map(Self.line)).contains("256 bits"))
        #expect(refusal([]) == "there is no good share to combine.")
        for text in ["", "\u{c}:", Self.line(phrase.words), String(decoding: noise(5000), as: UTF8.self)] {
            #expect(refusal([text]).hasPrefix("share 1 holds no share"))
        }
    }

    @Test(arguments: [FaultyDisk.Fault.fullDisk, .inputOutputError])
    func sheetsAreWrittenAllOrNone(fault: FaultyDisk.Fault) throws {
        for step in 0... {
            let (scratch, faulty) = (try Scratch(), FaultyDisk(fault, at: step))
            var surroundings = Surroundings()
            surroundings.disk = faulty.disk
            let vault = Vault(at: FilePath(scratch["vault"]), surroundings: surroundings)
            let sheets = (1...3).map { (path: FilePath(scratch["out/\($0)"]), bytes: noise(100, seed: $0)) }
            let isWritten = (try? vault.writeSheets(sheets)) != nil
            #expect(files(below: scratch.path) == (isWritten ? ["out/1", "out/2", "out/3"] : []), "step \(step)")
            guard faulty.hasFailed else { return #expect(step > 9) }
        }
    }
}
