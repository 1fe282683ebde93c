import CofferTestSupport
import Foundation
import Testing

struct SampleDocumentTests {
    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func everyDocumentComesBackIsFoundByItsWordsAndGetsItsType() throws {
        let expected = try #require(SharedSamples.json("documents/expected.json") as? [String: [String: Any]])
        let (shell, folder) = (try Shell(), SharedSamples.folder + "/documents")
        try shell.scratch.write("password", expected.values.compactMap { $0["password"] as? String }.joined())
        try shell.run("coffer config set protect.types none --passphrase-file pass")
        let added = try shell.run(
            "coffer add \(expected.keys.map { "\(folder)/\($0)" }.joined(separator: " ")) --password-file password --json"
        )
        #expect(added.list("added").count == expected.count)

        var (total, missed) = (0, [String]())
        for item in added.list("added") {
            let name = try #require(item["name"] as? String)
            // Otherwise a word of the file's name would find it.
            let text = try #require(
                shell.run("coffer cat \(name) | cmp - \(folder)/\(name) && coffer show \(name) --json").object["text"]
                    as? String)
            #expect(item["pages"] as? Int == expected[name]?["pages"] as? Int, "\(name)")
            if let type = (expected[name]?["doc_type"] as? String)?.split(separator: " ").first {
                #expect(item["type"] as? String == String(type), "\(name)")
            }
            for word in expected[name]?["words"] as? [String] ?? [] {
                total += 1
                let isFound = try shell.run("coffer search \(word) --json").array.contains {
                    $0["name"] as? String == name
                }
                if !isFound || text.range(of: word, options: [.caseInsensitive, .diacriticInsensitive]) == nil {
                    missed.append(word)
                }
            }
        }
        print("\(total - missed.count) of \(total) words find their file. Missed: \(missed)")
        #expect(total > 100 && missed.count * 100 <= total * 3)
    }
}
