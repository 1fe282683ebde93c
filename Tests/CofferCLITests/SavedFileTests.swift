import CofferTestSupport
import Testing

/// Files that an editor has saved with another encoding or other line ends.
struct SavedFileTests {
    @Test func aSecretsFileGivesWhatWouldBeTyped() throws {
        try Shell(bare: true).run(
            #"""
            printf 'caf\303\251 horse\r\n' | iconv -f UTF-8 -t UTF-16 > saved && printf 'caf\303\251 horse' > typed &&
            coffer init \#(Shell.cheap) --passphrase-file saved | iconv -t UTF-16BE > phrase && coffer ls --passphrase-file typed &&
            coffer recover --phrase-file phrase --new-passphrase-file <(printf 'second\r') && coffer ls --passphrase-file <(printf second)
            """#)
    }

    @Test func aMailboxWithAByteOrderMarkIsStillSplit() throws {
        let shell = try Shell()
        let entries = ["One", "Two"].map {
            "From ada@example.org Wed Oct 12 21:40:43 2022\nFrom: ada@example.org\nTo: ben@example.org\nSubject: \($0)\n\nText\n\n"
        }
        try shell.scratch.write("Inbox", [0xef, 0xbb, 0xbf] + Array(entries.joined().utf8))
        #expect(try shell.run("coffer add Inbox >&2 && coffer ls --json").titles.sorted() == ["One", "Two"])
    }

    @Test(arguments: [
        ("iconv -t UTF-16", "UTF-16"), ("iconv -t UTF-16BE", "UTF-16"), ("iconv -t UTF-32", "UTF-32"),
        (#"tr '\n' '\r'"#, "end in CR"), (#"(tr '\n' '\r'; echo)"#, "end in CR"), ("sed '1s/^/\\n/'", "blank space"),
    ])
    func mailThatAnEditorHasSpoiltIsKeptAndTheCauseNamed(editor: String, cause: String) throws {
        let shell = try Shell()
        let message = "From: ada@example.org\nTo: ben@example.org\nSubject: One\n\nText\n\n"
        let entry = "From ada@example.org Wed Oct 12 21:40:43 2022\n" + message
        let mail = ["Inbox": entry + entry, "one.eml": message]
        let others = ["memo": "From: Ada\nTo: Ben\n\nLunch?\n", "quoted": "转发的邮件\n" + message]
        for (name, text) in Array(mail) + others {
            try shell.scratch.write("clean", Array(text.utf8))
            let said = try shell.run(
                "\(editor) < clean > \(name) && coffer add \(name) 2>&1 && coffer cat \(name) | cmp - \(name)"
            ).text
            #expect(mail[name] == nil ? !said.contains("is mail") : said.contains(cause), "\(name): \(said)")
        }
    }

    @Test func sidecarsInUTF16AreApplied() throws {
        let listing = try Shell().run(
            """
            set -e; mkdir in; convert -size 60x40 xc:gray in/a.jpg; convert -size 60x40 xc:red in/b.jpg
            echo '{"description": "first", "photoTakenTime": {"timestamp": "1562284799"}}' | iconv -t UTF-16 > in/a.jpg.json
            exiftool -q -Description=second b.xmp; iconv -f UTF-8 -t UTF-16BE b.xmp > in/b.xmp
            coffer add in >&2; coffer ls --json
            """)
        #expect(listing.array.map { $0["caption"] as? String ?? "" }.sorted() == ["first", "second"])
    }

    @Test func anEvernoteExportInWindows1252KeepsItsAccents() throws {
        let shown = try Shell().run(
            #"""
            printf '<?xml version="1.0" encoding="UTF-8"?><en-export><note><title>caf\351</title><content>
            <![CDATA[<en-note>5 \200, and \374</en-note>]]></content></note></en-export>' > saved.enex
            coffer import saved.enex >&2 && coffer show café --json
            """#)
        #expect(shown.object["title"] as? String == "café" && shown.object["text"] as? String == "5 €, and ü")
    }
}
