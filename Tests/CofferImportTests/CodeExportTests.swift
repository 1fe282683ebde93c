import CofferKit
import CofferOTP
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferImport

struct CodeExportTests {
    /// Entries of every kind, with names that a careless format would split or join.
    private func awkwardEntries(_ count: Int, seed: Int = 1) throws -> [CodeEntry] {
        var random = SeededGenerator(seed: seed)
        let pieces = [
            "a", "a:", ":", "+", " ", "%41", "&", "\"", "\\", ",", "é", "\u{301}", "🔐", "\r\n", "\u{1}", "Steam",
        ]
        func text() -> String { (0..<random.number(below: 4)).map { _ in random.pick(pieces) }.joined() }
        return try (0..<count).map { index in
            let settings = try CodeSettings(
                kind: random.pick([.totp, .totp, .hotp, .steam]),
                algorithm: random.pick(CodeSettings.Algorithm.allCases),
                digits: random.pick([6, 6, 6, 7, 8, 8, 10]), period: random.pick([30, 30, 30, 45]))
            var entry = CodeEntry(
                issuer: text(), account: text(),
                secret: try CodeSecret(bytes: noise(1 + index % 64, seed: seed + index)),
                settings: settings, counter: random.pick([0, 300, .max]))
            entry.groups = random.pick([[], ["Work"], ["Work", "Home \"2\""]])
            (entry.note, entry.isPinned, entry.isTrashed) = (text(), index % 3 == 0, index % 7 == 0)
            return entry
        }
    }

    private func missingParts(_ links: some Sequence<String>) throws -> [String] {
        try CodeImport.read(links.enumerated().map { ("qr\($0)", Array($1.utf8)) }) { _ in CodePassword("") }
            .skipped.map(\.source)
    }

    @Test func anAegisVaultAndAListOfURIsImportBackUnchanged() throws {
        let entries = try awkwardEntries(1000)
        let vault = try CodeExport.aegis(entries, password: CodePassword("cafe\u{301}"))
        for result in [try importCodes(vault, password: "cafe\u{301}"), try importCodes(CodeExport.uris(entries))] {
            #expect(result.skipped.isEmpty && result.entries.count == entries.count)
            for (read, written) in zip(result.entries, entries) { #expect(read == written) }
        }
    }

    @Test func pythonOpensAnAegisVaultAndFindsEveryKeyThatAegisRequires() throws {
        var counted = try CodeEntry(uri: "otpauth://hotp/Mill:ada?secret=MZXW6YTB&algorithm=SHA256&digits=8&counter=7")
        (counted.groups, counted.note, counted.isPinned) = (["Work"], "door", true)
        let vault = try CodeExport.aegis([counted, CodeEntry(uri: "steam://MY")], password: CodePassword("e\u{301}"))
        let opened = try Peer.codes("open_aegis", "c3a9", input: String(decoding: vault, as: UTF8.self))
        let json = try #require(JSONValue(parsing: opened))
        let ids = (json["entries"].elements + json["groups"].elements).map { $0["uuid"].text }
        try #require(ids.count == 3)
        let expected = """
            {"version": 3, "groups": [{"uuid": "\(ids[2])", "name": "Work"}], "entries": [
              {"type": "hotp", "uuid": "\(ids[0])", "name": "ada", "issuer": "Mill", "note": "door", "favorite": true,
               "icon": null, "groups": ["\(ids[2])"],
               "info": {"secret": "MZXW6YTB", "algo": "SHA256", "digits": 8, "counter": 7}},
              {"type": "steam", "uuid": "\(ids[1])", "name": "", "issuer": "", "note": "", "favorite": false,
               "icon": null, "groups": [], "info": {"secret": "MY", "algo": "SHA1", "digits": 5, "period": 30}}]}
            """
        #expect(json == JSONValue(parsing: expected))
    }

    @Test func anAegisVaultThatCouldNotBeOpenedAgainIsNotMade() throws {
        for password in [CodePassword(""), CodePassword(bytes: [0xff])] {
            #expect(throws: CofferError.self) { try CodeExport.aegis([], password: password) }
        }
        var entry = try CodeEntry(uri: "steam://MY")
        entry.note = String(repeating: "x", count: 100_001)
        #expect(throws: CofferError.self) { try CodeExport.aegis([entry], password: CodePassword("p")) }
    }

    @Test func transferLinksHoldEachEntryExactlyOrNameIt() throws {
        let entries = try awkwardEntries(600)
        func fits(_ entry: CodeEntry) -> Bool {
            [6, 8].contains(entry.settings.digits) && [nil, 30].contains(entry.settings.period) && !entry.isTrashed
        }
        let (links, skipped) = CodeExport.googleTransfer(entries)
        #expect(
            skipped.map { $0.source.split(separator: " ")[1] }
                == entries.indices.filter { !fits(entries[$0]) }.map { "\($0 + 1)" })
        #expect(links.allSatisfy { $0.utf8.count <= 560 } && links.count < entries.count(where: fits) / 2)

        let result = try importCodes(links.joined(separator: "\n"))
        let expected = entries.filter(fits).map {
            CodeEntry(
                issuer: $0.issuer, account: $0.account, secret: $0.secret, settings: $0.settings, counter: $0.counter)
        }
        #expect(result.skipped.isEmpty && result.entries == expected)
    }

    @Test func anEntryThatNoQRCodeHoldsIsSkipped() throws {
        var entry = try CodeEntry(uri: "otpauth://totp/a?secret=MY")
        entry.account = String(repeating: "a", count: 2000)
        let (links, skipped) = CodeExport.googleTransfer([entry])
        #expect(links.isEmpty && skipped.map(\.reason) == ["it is too long for a QR code"])
    }

    @Test func missingPartsAreNamedAcrossSourcesAndExports() throws {
        let entries = try (0..<40).map { try CodeEntry(uri: "otpauth://totp/\($0)?secret=MY") }
        let (first, second) = (CodeExport.googleTransfer(entries).links, CodeExport.googleTransfer(entries).links)
        try #require(first.count == 4)
        #expect(try missingParts(first.reversed()).isEmpty)
        #expect(
            try missingParts([first[0], second[1], first[3], second[0], first[0], second[2]]) == [
                "part 2 of 4 of the Google Authenticator export in qr0",
                "part 3 of 4 of the Google Authenticator export in qr0",
                "part 4 of 4 of the Google Authenticator export in qr1",
            ])
    }

    @Test func exportsWithoutAnIDAndAbsurdCountsAreTrackedToo() throws {
        func link(_ index: Int, of count: Int, key: UInt8) -> String {
            let message =
                Protobuf.field(1, bytes: [0x0a, 1, key]) + Protobuf.field(3, number: count)
                + Protobuf.field(4, number: index)
            return "otpauth-migration://offline?data=" + LooseBase64.encode(message)
        }
        let whole = [link(0, of: 2, key: 1), link(1, of: 2, key: 2)]
        #expect(try missingParts(whole + whole.prefix(1)).isEmpty)
        #expect(try missingParts(whole + [link(0, of: 2, key: 3)]).map { $0.prefix(11) } == ["part 2 of 2"])
        #expect(try missingParts([link(0, of: .max, key: 1)]).map { $0.prefix(14) } == ["parts 2 to 922"])
        #expect(codeFailure(link(2, of: 2, key: 1).utf8)?.code == .damaged)
    }
}
