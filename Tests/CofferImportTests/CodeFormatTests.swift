import CofferKit
import CofferOTP
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferImport

struct CodeFormatTests {
    private static let bitwarden = #"""
        {"encrypted": false, "folders": [{"id": "f", "name": "Work"}], "collections": [{"id": "c", "name": "Team"}],
         "items": [{"type": 2, "name": "a note"}, {"type": 1, "name": "Mill", "notes": "door\ncode", "favorite": true,
           "folderId": "f", "collectionIds": ["c"], "deletedDate": "2026-01-01T00:00:00Z",
           "login": {"username": "ada", "password": "hunter2", "totp": "mzxw 6ytb"}}]}
        """#
    private static let stratum = #"""
        {"Authenticators": [{"Type": 2, "Issuer": "Mill", "Username": "ada", "Secret": "MZXW6YTB", "Algorithm": 0}],
         "Categories": [{"Id": "1", "Name": "Work"}, {"Id": "2", "Name": "Other"}],
         "AuthenticatorCategories": [{"CategoryId": "1", "AuthenticatorSecret": "MZXW6YTB"}]}
        """#
    private static let proton = #"""
        {"version": 1, "entries": [{"note": "door\ncode",
          "content": {"uri": "otpauth://totp/?secret=MZXW6YTB&issuer=Mill", "entry_type": "Totp", "name": "ada"}}]}
        """#
    private static let ente =
        "otpauth://totp/Mill:ada?secret=MZXW6YTB&algorithm=Algorithm.sha1&codeDisplay=%7B%22pinned%22%3Atrue%2C"
        + "%22trashed%22%3Atrue%2C%22tags%22%3A%5B%22Work%22%5D%2C%22note%22%3A%22door+code%22%7D"
    private static let maFile = #"""
        {"shared_secret": "Zm9vYmE=", "account_name": "ada", "Session": {"SteamID": 76561197960287930}, "status": 1}
        """#
    private static let sealed = [
        ("bitwarden_pbkdf2", bitwarden), ("bitwarden_argon2", bitwarden), ("proton", proton), ("ente", ente),
        ("stratum_legacy", stratum),
    ]

    private func summary(_ result: CodeImport) -> [String] {
        result.entries.map { entry in
            ([entry.issuer, entry.account, entry.secret.base32] + entry.groups.map { "#\($0)" } + [entry.note]
                + [entry.isPinned ? "pinned" : "", entry.isTrashed ? "trashed" : ""])
                .filter { !$0.isEmpty }.joined(separator: " ")
        }
    }

    @Test(arguments: [
        (bitwarden, "#Work #Team door\ncode pinned trashed"), (stratum, "#Work"), (proton, "door\ncode"),
        (ente, "#Work door code pinned trashed"),
        (
            "folder,favorite,name,notes,login_username,login_totp\r\n"
                + "Work,1,Mill,\"a, \"\"b\"\"\r\nc\",ada,MZXW6YTB\r\n",
            "#Work a, \"b\"\nc pinned"
        ),
        (
            #"""
            {"version": 1, "db": {"version": 3, "groups": [{"uuid": "A", "name": "Work"}], "entries": [{"type": "totp",
              "issuer": "Mill", "name": "Mill:ada", "note": "n", "favorite": true, "groups": ["a", "gone"],
              "info": {"secret": "MZXW6YTB"}}]}}
            """#, "#Work n pinned"
        ),
        (
            #"""
            {"version": 1, "db": {"version": 2, "entries": [
              {"type": "totp", "issuer": "Mill", "name": "ada", "group": "Work", "info": {"secret": "MZXW6YTB"}}]}}
            """#, "#Work"
        ),
        (
            #"""
            {"schemaVersion": 4, "groups": [{"id": "g", "name": "Work"}], "servicesEncrypted": null,
             "services": [{"secret": "MZXW6YTB", "groupId": "g",
               "otp": {"issuer": "Mill", "account": "ada", "digits": null}}]}
            """#, "#Work"
        ),
        (#"[{"secret": "MZXW6YTB", "label": "Mill - ada", "tags": ["Work", " Work", "Home"]}]"#, "#Work #Home"),
        (#"[{"secret": "MZXW6YTB", "label": "Mill", "account": "ada", "isPinned": true}]"#, "pinned"),
    ])
    func filingComesAlong(file: String, filing: String) throws {
        #expect(summary(try importCodes(file)) == ["Mill ada MZXW6YTB \(filing)"])
    }

    @Test func freeOTPKeepsTheUsersNamesAndKnowsSteam() throws {
        let result = try importCodes(
            #"""
            {"tokenOrder": [], "tokens": [{"type": "TOTP", "issuerExt": "Steam", "label": "x", "labelAlt": "ada",
              "digits": 5, "secret": [102]}, {"type": "HOTP", "counter": -1, "secret": [-1]},
              {"type": "HOTP", "counter": 9223372036854775807, "secret": [1]}]}
            """#)
        #expect(summary(result) == ["Steam ada MY", "74", "AE"])
        #expect(result.entries.map(\.counter) == [0, 0, .max] && result.entries.first?.settings.kind == .steam)
    }

    @Test(arguments: sealed.indices) func aFileThatPythonSealedGivesWhatThePlainOneDoes(index: Int) throws {
        let (job, plain) = Self.sealed[index]
        let file = try sealedByPython(job, plain, password: "pass word")
        let entries = try importCodes(file, password: "pass word").entries
        #expect(try entries == importCodes(plain).entries && entries.count == 1)
        for wrong in ["password", ""] { #expect(codeFailure(file, password: wrong)?.code == .locked) }
    }

    @Test func aPasswordIsTriedAsTypedAndInBothNormalForms() throws {
        let (composed, decomposed, mixed) = ("\u{e9}\u{e9}", "e\u{301}e\u{301}", "\u{e9}e\u{301}")
        for (used, typed) in [(mixed, mixed), (composed, decomposed), (decomposed, composed)] {
            let file = try sealedByPython("ente", Self.ente, password: used)
            #expect(try importCodes(file, password: typed).entries.count == 1)
        }
    }

    @Test func bitwardenTellsDamageFromAWrongPasswordAndBoundsItsCost() throws {
        let file = try #require(
            JSONValue(parsing: sealedByPython("bitwarden_argon2", Self.bitwarden, password: "p"))?.object)
        func code(with key: String, _ value: JSONValue, password: String? = nil) -> CofferError.Code? {
            codeFailure(JSONValue.object(file.merging([key: value]) { $1 }).serialised.utf8, password: password)?.code
        }
        let damaged = JSONValue.string("2.AAAAAAAA" + (file["data"]?.text ?? "").dropFirst(10))
        #expect(code(with: "data", damaged, password: "p") == .damaged)
        #expect(code(with: "data", damaged, password: "q") == .locked)
        #expect(code(with: "passwordProtected", .null) == .invalid)
        #expect(code(with: "kdfType", .number("2")) == .newerFormat)
        for key in ["kdfMemory", "kdfIterations", "kdfParallelism"] {
            for large in [1025, .max] { #expect(code(with: key, JSONValue(whole: large)) == .invalid) }
            for small in [0, .min] { #expect(code(with: key, JSONValue(whole: small)) == .damaged) }
        }
    }

    @Test func anEncryptedMaFileOpensWithItsManifest() throws {
        let files = try sealedByPython("steam_desktop", Self.maFile, password: "p").split(separator: 0x0a).map(
            { Array($0) })
        let (manifest, account) = (try #require(files.first), try #require(files.last))
        var asked: [String] = []
        let result = try CodeImport.read([("account", account), ("manifest", manifest)]) { name in
            asked.append(name)
            return CodePassword("p")
        }
        #expect(summary(result) == ["Steam ada MZXW6YTB"] && result.skipped.isEmpty && asked == ["account"])
        #expect(try result.entries == importCodes(Self.maFile).entries)
        #expect(codeFailure(account)?.description.contains("manifest.json") == true)
        #expect(codeFailure(manifest)?.code == .invalid)
        let error = #expect(throws: CofferError.self) {
            try CodeImport.read([("manifest", manifest), ("account", account)]) { _ in CodePassword("q") }
        }
        #expect(error?.code == .locked)
    }

    @Test func aBadEntryIsNamedAndTheRestAreRead() throws {
        let bad = [
            #""type": "MOTP""#, #""algorithm": "MD5""#, #""algorithm": {}"#, #""digits": 6.5"#, #""period": "x""#,
            #""type": "HOTP", "counter": 9223372036854775808"#, #""type": "HOTP", "counter": -1"#,
            #""secret": "MZXW6YT1""#,
            #""tags": ["\#(String(repeating: "x", count: 4097))"]"#,
        ]
        let items = (bad + [#""digits": "8""#]).map {
            #"{"issuer": "Mill", "label": "ada", "secret": "MZXW6YTB", \#($0)}"#
        }
        let result = try importCodes("[\(items.joined(separator: ",")), 7]")
        #expect(result.entries.map(\.settings.digits) == [8])
        #expect(result.skipped.map(\.source) == (1...9).map { "file, entry \($0) (Mill: ada)" } + ["file, entry 11"])
        #expect(result.skipped.first?.reason.hasPrefix("the type MOTP is not supported") == true)
        #expect(!"\(result.skipped)".contains("MZXW"))
    }

    @Test func aBadLineOrRowDoesNotStopTheNext() throws {
        let list = try importCodes(
            "MZXW6YTB\notpauth-migration://offline?data=Cg\n# no\n"
                + "otpauth://totp/a,b?secret=MY, otpauth://totp/c?secret=MY"
        )
        #expect(
            summary(list) == ["a,b MY", "c MY"] && list.skipped.map(\.source) == ["file, entry 1", "file, entry 2"])
        let rows = try importCodes("name,login_totp\ncut\n\"open,MY\nlast,MY")
        #expect(summary(rows) == ["\"open MY", "last MY"] && rows.skipped.count == 1)
    }

    @Test func whatIsNoExportIsInvalidAndAsksNoPassword() {
        let texts = ["", "hello", "{}", #"{"a": [1]}"#, "[1]", "a,b\n1,2", String(repeating: "[", count: 100_000)]
        let binaries = [[0x89, 0x50, 0x4e, 0x47] + noise(500), [UInt8](repeating: 0, count: 500), noise(20)]
        for bytes in texts.map({ Array($0.utf8) }) + binaries { #expect(codeFailure(bytes)?.code == .invalid) }
    }

    @Test func anyCiphertextCouldBeAnAndOTPBackup() {
        for seed in 1...300 {
            #expect(throws: CancellationError.self) {
                try CodeImport.read([("file", noise(130 + seed * 7, seed: seed))]) { _ in throw CancellationError() }
            }
        }
    }

    @Test func aNewerVersionIsRefusedByName() {
        for text in [
            #"{"version": 2, "db": "x"}"#, #"{"version": 1, "db": {"version": 4}}"#,
            #"{"schemaVersion": 5, "services": []}"#, "autheris://import?v=3&data=AAAA",
        ] { #expect(codeFailure(text.utf8)?.code == .newerFormat) }
    }

    @Test func sizesAndCountsAreBounded() throws {
        let large = codeFailure([UInt8](repeating: 0x20, count: CodeImport.largestSource + 1))
        #expect(large?.description.contains("larger than 64 MiB") == true)
        let many = #"{"Authenticators": ["# + String(repeating: "0,", count: CodeImport.mostEntries) + "0]}"
        #expect(codeFailure(many.utf8)?.description.contains("at most 100000 entries") == true)
        let bomb = try Peer.codes("autheris_link", input: String(repeating: "00", count: 1_000_001))
        #expect(codeFailure(bomb)?.description.contains("unpacks to more") == true)
    }

    @Test func anAutherisLinkMustEndWithItsLastToken() throws {
        let token = "00" + "0141" + "0162" + "0166"
        #expect(summary(try importCodes(Peer.codes("autheris_link", input: "0201" + token))) == ["A b MY"])
        for body in [
            "0201" + token + "00", "0202" + token, "0301" + token, "02ffffffffffffffffff01", "020100ffffffffffffffff7f",
        ] {
            #expect(codeFailure(try Peer.codes("autheris_link", input: body))?.code == .damaged)
        }
    }

    @Test func aSourceThatFailsIsSkippedUnlessAllDo() throws {
        let locked = ("locked", try sealedByPython("ente", Self.ente, password: "p"))
        let (good, unknown) = (("good", Array(Self.proton.utf8)), ("unknown", Array("hello".utf8)))
        let result = try CodeImport.read([locked, good, unknown]) { _ in CodePassword("q") }
        #expect(result.entries.count == 1 && result.formats == ["Proton Authenticator"])
        #expect(result.skipped.map(\.source) == ["locked", "unknown"])
        let error = #expect(throws: CofferError.self) {
            try CodeImport.read([locked, unknown]) { _ in CodePassword("q") }
        }
        #expect(error?.code == .locked && error?.description.contains("locked") == true)
        let stop = #expect(throws: CofferError.self) {
            try CodeImport.read([good, locked]) { _ in throw CofferError(.cancelled, "interrupted") }
        }
        #expect(stop?.code == .cancelled)
    }
}
