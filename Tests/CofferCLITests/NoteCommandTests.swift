import CofferTestSupport
import Foundation
import Testing

struct NoteCommandTests {
    @Test func aNoteIsWrittenEditedTickedAndTakenBack() throws {
        let shell = try Shell()
        try shell.run(
            "printf -- '- [ ] milk\\n- [ ] eggs\\n' | coffer note new Shopping --tag home --pin && coffer note new Empty"
        )
        try shell.run("EDITOR='sed -i s/eggs/zanzibar/' coffer note edit shopping && coffer note check shopping milk")
        #expect(try shell.run("coffer cat shopping").text == "- [x] milk\n- [ ] zanzibar\n")
        #expect(try shell.run("coffer search zanzibar is:pinned --json").titles == ["Shopping"])
        #expect(try shell.run("coffer note ls --json").titles == ["Shopping", "Empty"])
        #expect(
            try shell.run("coffer history shopping --diff 1..2").text
                == "@@ -1,2 +1,2 @@\n - [ ] milk\n-- [ ] eggs\n+- [ ] zanzibar\n")
        try shell.run(
            "coffer history shopping --name first --of 1 && coffer history shopping --branch first --title Old")
        try shell.run("coffer history shopping --restore first && cmp <(coffer cat shopping) <(coffer cat old)")
        #expect(try shell.run("coffer history shopping --json").array.count == 4)
        try shell.run("coffer history shopping --show 9", exits: 1, saying: "4 versions")
        try shell.run(
            "printf 'caf\\303\\251' | iconv -t UTF-16 | coffer note set empty && coffer cat empty | grep -x café")
        try shell.run("head -c 17M /dev/zero | tr '\\0' a | coffer note set empty", exits: 1, saying: "16 MiB")
        try shell.expectNoPlaintext(below: "vault")
    }

    @Test func aFolderOfMarkdownComesInWithItsAttachments() throws {
        let shell = try Shell()
        try shell.scratch.write(
            "notes/Trips/Island.md", "---\ntags: [travel]\n---\nSee [the ticket](../files/ticket.txt).\n")
        try shell.scratch.write("notes/files/ticket.txt", "ferry to zanzibar")
        let item = try #require(shell.run("coffer import notes --json").list("added").first)
        #expect(item["folder"] as? String == "Trips" && item["tags"] as? [String] == ["travel"])
        #expect(try shell.run("coffer search ferry --json").titles == ["Island"])
        try shell.run("coffer cat island --attachment ticket.txt | cmp - notes/files/ticket.txt")
        try shell.run("coffer import notes", saying: "1 duplicate")
        try shell.run(
            "cp -r notes later && echo changed > later/files/ticket.txt && coffer import later", saying: "Added 1 item")
        try shell.run("coffer purge --yes $(coffer search changed | awk 'NR == 1 { print $1 }')")
        try shell.run(
            "coffer export --to out && cmp out/Trips/Island/ticket.txt notes/files/ticket.txt && grep -F '(ticket.txt)' out/Trips/Island/Island.md"
        )
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func everySampleGivesItsExpectedNotes() throws {
        let files = try #require(
            (SharedSamples.json("notes/expected.json") as? [String: Any])?["files"] as? [[String: Any]])
        let shell = try Shell()
        for file in files {
            try shell.scratch.write("password", file["password"] as? String ?? "")
            let path = "\(SharedSamples.folder)/notes/\(file["file"] ?? "")"
            let added = try shell.attempt("coffer import '\(path)' --password-file password --no-read --json").list(
                "added")
            #expect(added.count == file["count"] as? Int, "\(path)")
            let texts = try added.map { try shell.run("coffer cat \($0["id"] ?? "")").text }
            for note in file["notes"] as? [[String: Any]] ?? [] {
                let isStored = zip(added, texts).contains { item, text in
                    (note["contains"] as? [String] ?? []).allSatisfy("\(item["title"] ?? "") \(text)".contains)
                        && (note["created"] as? String).map { $0 == item["added"] as? String } != false
                        && Set(item["tags"] as? [String] ?? []) == Set(note["tags"] as? [String] ?? [])
                        && item["folder"] as? String == note["notebook"] as? String ?? ""
                        && (item["trashed"] != nil) == note["trashed"] as? Bool
                        && ["archived", "pinned"].allSatisfy { item[$0] as? Bool == note[$0] as? Bool }
                }
                #expect(isStored, "\(path): \(note["title"] ?? "")")
            }
            try shell.run("coffer rm --query kind:note; coffer purge --yes")
        }
    }
}
