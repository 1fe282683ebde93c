import CofferCrypto
import CofferStore
import CofferTestSupport
import Testing

struct PhraseTests {
    /// BIP-39's vector for sixteen bytes of 0x7f.
    let words = "legal winner thank year wave sausage worth useful legal winner thank yellow".split(separator: " ").map(
        String.init)
    let entropy = SecretBytes(copying: [UInt8](repeating: 0x7f, count: 16))

    func read(_ typed: String) throws -> SecretBytes { try Mnemonic.entropy(from: typed, wordCounts: [12]) }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func theStandardsVectorsPassBothWays() throws {
        let rows = try #require((SharedSamples.json("vectors/bip39-vectors.json") as? [String: [[String]]])?["english"])
        #expect(rows.count == 24)
        for row in rows {
            let entropy = SecretBytes(copying: try #require([UInt8](hex: row[0].utf8)))
            #expect(Mnemonic.words(for: entropy).joined(separator: " ") == row[1])
            #expect(try Mnemonic.entropy(from: row[1], wordCounts: [12, 18, 24]) == entropy)
        }
    }

    @Test func anyCaseSpacingNumberingOrPrefixReadsAlike() throws {
        let numbered = words.enumerated().map { "\($0 + 1). \($1)" }
        let forms = [
            words.joined(separator: " "), "  " + words.joined(separator: " \t\r\n").uppercased(),
            numbered.joined(separator: "\n"),
            words.enumerated().map { "\($0 + 1))\($1.prefix(4))" }.joined(separator: ","), words.joined(separator: "-"),
            (0..<6).map { "\(numbered[$0])    \(numbered[$0 + 6])" }.joined(separator: "\n"),
        ]
        for form in forms { #expect(try read(form) == entropy, "\(form)") }
    }

    @Test(arguments: [("sausge", "sausage"), ("suasage", "sausage"), ("sausages", "sausage"), ("sau", "sauce")])
    func aWrongWordIsNamedWithTheNearestRightOnes(typed: String, meant: String) throws {
        var wrong = words
        wrong[5] = typed
        let problem = #expect(throws: Mnemonic.Problem.self) { try read(wrong.joined(separator: " ")) }
        guard case .unknownWord(typed, 6, let nearest)? = problem else { throw try #require(problem) }
        #expect(nearest.contains(meant) || typed == "sau" && nearest.allSatisfy { $0.hasPrefix("sa") })
    }

    @Test func aMissingOrMovedWordIsCaught() {
        #expect(throws: Mnemonic.Problem.wrongCount(11)) { try read(words.dropLast().joined(separator: " ")) }
        #expect(throws: Mnemonic.Problem.wrongChecksum) { try read(words.reversed().joined(separator: " ")) }
    }
}
