import CofferOTP
import Testing

struct CodeTests {
    private func entry(keySize: Int, _ settings: CodeSettings, counter: Int = 0) throws -> CodeEntry {
        let key = Array(String(repeating: "1234567890", count: 7).utf8.prefix(keySize))
        return CodeEntry(
            issuer: "", account: "", secret: try CodeSecret(bytes: key), settings: settings, counter: counter)
    }

    @Test func hotpAgreesWithRFC4226() throws {
        let codes = try (0..<10).map { try entry(keySize: 20, CodeSettings(kind: .hotp), counter: $0).code(at: 99) }
        #expect(codes.joined(separator: " ") == "755224 287082 359152 969429 338314 254676 287922 162583 399871 520489")
    }

    @Test(arguments: [
        (59, "94287082 46119246 90693936"), (1_111_111_109, "07081804 68084774 25091201"),
        (1_111_111_111, "14050471 67062674 99943326"), (1_234_567_890, "89005924 91819424 93441116"),
        (2_000_000_000, "69279037 90698825 38618901"), (20_000_000_000, "65353130 77737706 47863826"),
    ])
    func totpAgreesWithRFC6238(time: Int, expected: String) throws {
        let codes = try zip([20, 32, 64], CodeSettings.Algorithm.allCases).map {
            try entry(keySize: $0, CodeSettings(algorithm: $1, digits: 8)).code(at: time)
        }
        #expect(codes.joined(separator: " ") == expected)
    }
}
