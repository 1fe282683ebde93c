import CofferOTP
import CofferStore
import CofferTestSupport
import Testing

/// `oathtool` has 6 to 8 digits, and SHA-256 and SHA-512 only for TOTP. Python's `hmac` covers the rest.
struct PeerTests {
    private struct Case {
        let key: [UInt8]
        let entry: CodeEntry
        let time: Int

        init(seed: Int, digits: ClosedRange<Int>, countsOnlyWithSHA1: Bool) throws {
            var random = SeededGenerator(seed: seed)
            let kind: CodeSettings.Kind = random.pick([.totp, .totp, .hotp])
            let settings = try CodeSettings(
                kind: kind,
                algorithm: kind == .hotp && countsOnlyWithSHA1 ? .sha1 : random.pick(CodeSettings.Algorithm.allCases),
                digits: random.pick(Array(digits)), period: 1 + random.number(below: random.pick([60, 100_000])))
            key = noise(1 + random.number(below: random.pick([40, 200, 1024])), seed: seed)
            time = random.number(below: 1 << 35)
            entry = CodeEntry(
                issuer: "", account: "", secret: try CodeSecret(bytes: key), settings: settings,
                counter: random.pick([.max, random.number(below: .max), random.number(below: 1000)]))
        }
    }

    private func lines(_ output: [UInt8]) -> [String] {
        output.split(separator: 0x0a).map { String(decoding: $0, as: UTF8.self) }
    }

    @Test func aThousandRandomSettingsAgreeWithOathtool() throws {
        let cases = try (1...1000).map { try Case(seed: $0, digits: 6...8, countsOnlyWithSHA1: true) }
        let script = cases.map { each in
            let settings = each.entry.settings
            let mode = settings.period.map { "--totp=\(settings.algorithm.rawValue) -s \($0)s -N @\(each.time)" }
            return
                "oathtool \(mode ?? "--hotp -c \(each.entry.counter)") "
                + "-d \(settings.digits) -b \(each.entry.secret.base32)\n"
        }
        let expected = lines(try Peer.run(["sh", "-e"], input: Array(script.joined().utf8)))
        try #require(expected.count == 1000)
        for (each, code) in zip(cases, expected) { #expect(each.entry.code(at: each.time) == code) }
    }

    @Test func everyLengthAndHashAgreesWithPython() throws {
        let cases = try (2001...3000).map { try Case(seed: $0, digits: 6...10, countsOnlyWithSHA1: false) }
        let input = cases.map { each in
            let settings = each.entry.settings
            let counter = settings.period.map { each.time / $0 } ?? each.entry.counter
            return "\(settings.algorithm.rawValue) \(each.key.hex) \(counter) \(settings.digits)\n"
        }
        let expected = lines(try Peer.codes("codes", input: input.joined()))
        try #require(expected.count == 1000)
        for (each, code) in zip(cases, expected) { #expect(each.entry.code(at: each.time) == code) }
    }
}
