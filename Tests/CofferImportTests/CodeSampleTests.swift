import CofferKit
import CofferOTP
import CofferTestSupport
import Testing

@testable import CofferImport

@Suite(.enabled(if: SharedSamples.arePresent, "the public samples are not beside this checkout"))
struct CodeSampleTests {
    /// Compares the fields that the samples call loose, too.
    private func expect(_ entry: CodeEntry, toBe expected: JSONValue) {
        let settings = entry.settings
        #expect([entry.issuer, entry.account] == [expected["issuer"].text, expected["account"].text])
        #expect(entry.secret.base32 == expected["secret"].text)
        #expect(
            [settings.kind.rawValue, settings.algorithm.rawValue] == [
                expected["type"].text, expected["algorithm"].text,
            ])
        #expect(settings.digits == expected["digits"].int && settings.period == expected["period"].int)
        #expect(entry.counter == expected["counter"].int ?? 0)
        #expect(entry.code(at: CodeSample.time) == expected["code"].text)
        #expect(entry.isTrashed == (expected["trashed"].bool == true))
    }

    @Test func theListsOfSamplesCanBeRead() {
        #expect(CodeSample.all.count >= 40 && CodeSample.list("uris.json", "cases").count >= 20)
    }

    @Test(arguments: CodeSample.all) func aSampleGivesItsExpectedEntries(sample: CodeSample) throws {
        let result = try importCodes(CodeSample.bytes(sample.file), password: sample.password)
        let expected = sample.json["entries"].elements
        #expect(result.entries.count == expected.count)
        for (entry, expected) in zip(result.entries, expected) { expect(entry, toBe: expected) }

        let skipped = result.skipped.filter { $0.source.hasPrefix("file, entry ") }
        #expect(
            skipped.map { Int($0.source.dropFirst(12).prefix(while: \.isNumber)) }
                == sample.json["skipped"].elements.map { $0["index"].int.map { $0 + 1 } })
        #expect(result.skipped.count - skipped.count == (sample.file == "google/part-1-of-4.txt" ? 3 : 0))
        #expect(result.formats.map { $0.lowercased().prefix(4) } == [sample.json["format"].text.prefix(4)])
    }

    @Test func everySampleURIGivesItsEntryOrAnError() throws {
        for each in CodeSample.list("uris.json", "cases") {
            let result = try importCodes(each["uri"].text)
            guard each["entry"].exists else {
                #expect(throws: CodeError.self) { try CodeEntry(uri: each["uri"].text) }
                let secret = try #require(each["uri"].text.split(separator: "secret=").last?.prefix(12))
                #expect(result.entries.isEmpty && result.skipped.count == 1 && !"\(result.skipped)".contains(secret))
                continue
            }
            expect(try CodeEntry(uri: each["uri"].text), toBe: each["entry"])
            #expect(try result.entries == [CodeEntry(uri: each["uri"].text)])
        }
    }

    @Test(arguments: CodeSample.all.filter { !$0.file.hasSuffix(".aes") && !$0.file.hasSuffix(".bin") })
    func aSampleThatAnEditorSavedAgainGivesTheSame(sample: CodeSample) throws {
        let clean = try importCodes(CodeSample.bytes(sample.file), password: sample.password)
        let text = try CodeSample.text(sample.file).replacing("\r\n", with: "\n")
        let spaced = "\r\n" + text.replacing("\n", with: "\r\n\r\n") + "\r\n"
        let little = spaced.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
        let big = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
        for bytes in [[0xef, 0xbb, 0xbf] + spaced.utf8, [0xff, 0xfe] + little, little, big] {
            let result = try importCodes(bytes, password: sample.password)
            #expect(result.entries == clean.entries && result.skipped == clean.skipped)
        }
    }

    @Test(arguments: [
        "aegis/plain.json", "andotp/plain.json", "2fas/v4-plain.2fas", "bitwarden/vault.json", "bitwarden/vault.csv",
        "ente/plain.txt", "proton/plain.json", "stratum/plain.json", "otpauth/list.txt",
    ])
    func spacesAndLowerCaseInASecretChangeNothing(file: String) throws {
        let (text, secret) = (try CodeSample.text(file), "4SJHB4GSD43FZBAI7C2HLRJGPQ")
        try #require(text.contains(secret))
        let typed = text.replacing(secret, with: "4sjh b4gs d43f zbai 7c2h lrjg pq")
        #expect(try importCodes(typed).entries == importCodes(text).entries)
    }

    @Test(arguments: [";", "\t", "|"], ["bitwarden/vault.csv", "bitwarden/authenticator.csv"])
    func anotherSeparatorChangesNothing(separator: String, file: String) throws {
        let text = try CodeSample.text(file)
        for start in ["", "sep=\(separator)\n"] {
            #expect(try importCodes(start + text.replacing(",", with: separator)).entries == importCodes(text).entries)
        }
    }

    @Test(arguments: CodeSample.all.filter { $0.password != nil })
    func aWrongPasswordIsLocked(sample: CodeSample) throws {
        let error = codeFailure(try CodeSample.bytes(sample.file), password: "wrong")
        #expect(error?.code == .locked)
        let canTell = ["aegis", "2fas"].contains(sample.json["format"].text)
        #expect(error?.description.contains(canTell ? "the password is wrong" : "wrong password or damaged") == true)
    }

    @Test(arguments: [("aegis/encrypted.json", "db"), ("2fas/v4-encrypted.2fas", "servicesEncrypted")])
    func damageBehindTheRightPasswordIsToldApart(file: String, key: String) throws {
        var members = try #require(JSONValue(parsing: CodeSample.bytes(file))?.object)
        members[key] = .string("AAAA" + (members[key]?.text ?? "").dropFirst(4))
        let damaged = JSONValue.object(members).serialised
        #expect(codeFailure(damaged.utf8, password: "test")?.code == .damaged)
        #expect(codeFailure(damaged.utf8, password: "wrong")?.code == .locked)
    }

    @Test(arguments: CodeSample.all.filter { [".json", ".2fas", ".autheris"].contains(where: $0.file.hasSuffix) })
    func aFileThatWasCutShortIsDamaged(sample: CodeSample) throws {
        #expect(codeFailure(try CodeSample.bytes(sample.file).dropLast(20))?.code == .damaged)
    }

    @Test(arguments: [
        ("aegis/encrypted.json", "32768", "1073741824"), ("ente/encrypted.json", "10240", "2147483648"),
        ("autheris/v2.autheris", "600000", "10000001"),
    ])
    func anAbsurdCostIsRefusedBeforeThePasswordIsAsked(file: String, cost: String, absurd: String) throws {
        let text = try CodeSample.text(file)
        #expect(codeFailure(text.replacing(cost, with: absurd).utf8)?.code == .invalid)
        #expect(codeFailure(text.replacing(cost, with: "\(Int.max / 2 + 1)").utf8)?.code == .invalid)
        #expect(codeFailure(text.replacing(cost, with: "-1").utf8)?.code == .damaged)
    }

    /// No password is given, so that no time goes into deriving keys.
    @Test(arguments: CodeSample.all) func aMutatedSampleNeverTrapsOrLeaks(sample: CodeSample) throws {
        let original = try CodeSample.bytes(sample.file)
        let secrets = sample.json["entries"].elements.map { $0["secret"].text }.filter { $0.count >= 16 }
        var random = SeededGenerator(seed: original.count)
        let inserts = [
            "-", "9223372036854775807", "\"", "%", ":", "&", "null", "[", "\\u", "\u{301}", "\n", ",", "////",
        ]
        for _ in 0..<100 {
            var bytes = original
            for _ in 0...random.number(below: 3) where !bytes.isEmpty {
                let place = random.number(below: bytes.count)
                switch random.number(below: 4) {
                case 0: bytes[place] ^= 1 << random.number(below: 8)
                case 1: bytes[place] = random.pick(original)
                case 2: bytes.removeSubrange(place..<min(bytes.count, place + 1 + random.number(below: 30)))
                default: bytes.insert(contentsOf: random.pick(inserts).utf8, at: place)
                }
            }
            var said = ""
            do {
                let result = try CodeImport.read([("file", bytes)]) { _ in throw CofferError(.locked, "no password.") }
                for entry in result.entries { #expect(entry.code(at: .max).count == entry.settings.digits) }
                said = "\(result.skipped)"
            } catch let error as CofferError {
                #expect(error.code != .failed)
                said = error.description
            }
            #expect(!secrets.contains { said.contains($0) })
        }
    }
}
