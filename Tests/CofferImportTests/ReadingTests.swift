import CofferTestSupport
import Testing

@testable import CofferImport

struct ReadingTests {
    @Test func textReadsTheSameInEveryEncoding() {
        let (saved, text) = ("Café – 5 €\r\nnext\r\n", "Café – 5 €\nnext\n")
        let little = saved.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
        let big = saved.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
        let windows: [UInt8] = [0x43, 0x61, 0x66, 0xe9, 0x20, 0x96, 0x20, 0x35, 0x20, 0x80] + "\r\nnext\r\n".utf8
        let plain = Array(saved.utf8)
        for bytes in [
            plain, [0xef, 0xbb, 0xbf] + plain, little, big, [0xff, 0xfe] + little, [0xfe, 0xff] + big, windows,
        ] {
            #expect(TextFile.decode(bytes) == text)
        }
    }

    @Test func carriageReturnsEndLinesOnlyWhereNothingElseDoes() {
        #expect(TextFile.decode(Array("---\rtitle: a\r---\r".utf8)) == "---\ntitle: a\n---\n")
        #expect(TextFile.decode(Array("10%\r20%\n".utf8)) == "10%\r20%\n")
    }

    @Test func binaryIsNotText() {
        for seed in 1...50 { #expect(TextFile.decode(noise(1000, seed: seed)) == nil) }
        #expect(TextFile.decode([UInt8](repeating: 0, count: 64)) == nil)
    }

    @Test func jsonKeepsEveryDigitAndTreatsNullAsMissing() throws {
        let text = #"{"a": 9223372036854775807, "b": 9223372036854775808, "c": null, "d": [30.0, "7", 1.5, 1e2]}"#
        let json = try #require(JSONValue(parsing: text))
        #expect(json["a"].int == .max && json["b"].int == nil)
        #expect(!json["c"].exists && json["c"] == json["absent"]["deeper"])
        #expect(json["d"].elements.map(\.int) == [30, 7, nil, 100])
    }

    @Test func jsonSurvivesHalfAnEmoji() {
        #expect(JSONValue(parsing: #""\ud83d\ude00\n\/ \ud83d""#)?.string == "😀\n/ \u{fffd}")
    }

    @Test(arguments: [
        "", "{", "[1,]", "[1] 2", #"{"a" 1}"#, #""\u12"#, #""\"#, "tru",
    ])
    func malformedJSONIsRefused(text: String) { #expect(JSONValue(parsing: text) == nil) }

    @Test func jsonNestingIsBounded() {
        func nested(_ depth: Int) -> String {
            String(repeating: "[", count: depth) + "1" + String(repeating: "]", count: depth)
        }
        #expect(JSONValue(parsing: nested(128)) != nil && JSONValue(parsing: nested(129)) == nil)
    }

    @Test func inflatingStopsAtTheLimitAndNoticesACut() throws {
        // From Python: zlib.compress(b"a" * 1000)
        let wrapped: [UInt8] = [120, 156, 75, 76, 28, 5, 163, 96, 20, 12, 119, 0, 0, 249, 216, 122, 248]
        let raw = wrapped.dropFirst(2).dropLast(4)
        #expect(try Inflate.raw(raw, limit: 1000) == [UInt8](repeating: 97, count: 1000))
        #expect(throws: Inflate.Failure.tooLarge) { try Inflate.raw(raw, limit: 999) }
        #expect(throws: Inflate.Failure.damaged) { try Inflate.raw(raw.dropLast(2), limit: 1000) }
    }
}
