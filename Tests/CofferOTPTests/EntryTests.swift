import CofferOTP
import CofferTestSupport
import Testing

struct EntryTests {
    @Test(arguments: [
        ("f", "MY"), ("fo", "MZXQ"), ("foo", "MZXW6"), ("foob", "MZXW6YQ"), ("fooba", "MZXW6YTB"),
        ("foobar", "MZXW6YTBOI"),
    ])
    func base32AgreesWithRFC4648(plain: String, spelling: String) throws {
        #expect(try CodeSecret(bytes: Array(plain.utf8)).base32 == spelling)
        #expect(try CodeSecret(base32: " \(spelling.lowercased())-\u{a0}==\n").bytes == Array(plain.utf8))
    }

    @Test func aSecretHasOneTo1024BytesOfBase32() throws {
        #expect(try CodeSecret(bytes: noise(1024)).bytes == noise(1024))
        #expect(throws: CodeError.self) { try CodeSecret(bytes: noise(1025)) }
        for text in ["", "A", "= -", "MZXW1", "MZXWé", String(repeating: "A", count: 1640)] {
            #expect(throws: CodeError.self) { try CodeSecret(base32: text) }
        }
    }

    /// Guarded memory for each would pass the kernel's limit on mappings.
    @Test func fortyThousandLongSecretsFitInMemory() throws {
        let secrets = try (1...40_000).map { try CodeSecret(bytes: noise(64, seed: $0)) }
        #expect(secrets.last?.bytes == noise(64, seed: 40_000) && secrets.first != secrets.last)
    }

    @Test func anEntryPrintsAndDumpsWithoutItsSecret() throws {
        let secret = try CodeSecret(bytes: [UInt8](repeating: 171, count: 40))
        let entry = CodeEntry(issuer: "Mill", account: "ada", secret: secret, settings: try CodeSettings())
        var text = "\(entry) \(String(reflecting: entry))"
        dump(entry, to: &text)
        #expect(text.contains("Mill") && !text.contains("171") && !text.contains(secret.base32.prefix(8)))
    }

    @Test func settingsAreCheckedAndHaveOneForm() throws {
        for (digits, period) in [(5, 30), (11, 30), (6, 0), (6, -1)] {
            #expect(throws: CodeError.self) { try CodeSettings(digits: digits, period: period) }
        }
        #expect(try CodeSettings(kind: .hotp, period: 0) == CodeSettings(kind: .hotp))
        #expect(try CodeSettings(kind: .steam, algorithm: .sha512, digits: 9, period: 1) == CodeSettings(kind: .steam))
    }

    @Test func onlyACountedEntryHasACounterAndOnlyATimedOneSecondsLeft() throws {
        var entry = try CodeEntry(uri: "otpauth://hotp/a?secret=MY&counter=9223372036854775807")
        #expect(entry.counter == .max && entry.secondsLeft(at: 5) == nil)
        entry.settings = try CodeSettings()
        #expect(entry.counter == 0)
        #expect([0, 29, 30, -7, .min, .max].map(entry.secondsLeft) == [30, 1, 30, 30, 30, 23])
        #expect(entry.code(at: .min) == entry.code(at: 0))
    }

    @Test func aURIReadsBackWhateverTheNames() throws {
        var random = SeededGenerator(seed: 1)
        let pieces = [
            "a", "a:", ":", "+", " ", "%3A", "%", "&", "?", "#", "/", "=", "é", "\u{301}", "🔐", "\n", "Steam", "\0",
        ]
        func name() -> String { (0..<random.number(below: 4)).map { _ in random.pick(pieces) }.joined() }
        for seed in 1...3000 {
            let settings = try CodeSettings(
                kind: random.pick(CodeSettings.Kind.allCases), algorithm: random.pick(CodeSettings.Algorithm.allCases),
                digits: 6 + random.number(below: 5), period: random.pick([1, 30, .max]))
            let entry = CodeEntry(
                issuer: name(), account: name(), secret: try CodeSecret(bytes: noise(1 + seed % 70, seed: seed)),
                settings: settings, counter: random.pick([0, 7, .max]))
            #expect(try CodeEntry(uri: entry.uri) == entry)
        }
    }

    @Test(arguments: [
        "steam://MZXW6", "otpauth://totp/x?secret=MZXW6&encoder=steam", "otpauth://totp/x?secret=MZXW6&steam",
        "otpauth://totp/Steam:x?secret=MZXW6&digits=5", "OTPAUTH://Steam/x?SECRET=MZXW6",
    ])
    func eachAppsMarkForSteamIsUnderstood(uri: String) throws {
        #expect(try CodeEntry(uri: uri).settings.kind == .steam)
    }

    @Test(arguments: [
        "otpauth://motp/a?secret=MZXW6YTB", "otpauth://MZXW6YTB/a?secret=MY",
        "otpauth://totp/a?secret=MY&algorithm=MD5",
        "otpauth://totp/a?secret=MY&algorithm=MZXW6YTB", "otpauth://totp/a?secret=MY&digits=MZXW6YTB",
        "otpauth://hotp/a?secret=MY&counter=-1", "otpauth://hotp/a?secret=MY&counter=9223372036854775808",
        "https://totp/a?secret=MZXW6YTB", "otpauth://totp/a?secret=MZXW6YTB!", "MZXW6YTB",
    ])
    func anUnusableURIIsRefusedWithoutBeingRepeated(uri: String) {
        let error = #expect(throws: CodeError.self) { try CodeEntry(uri: uri) }
        #expect(error?.description.uppercased().contains("MZXW") == false)
    }
}
