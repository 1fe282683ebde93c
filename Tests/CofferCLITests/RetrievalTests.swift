import CofferTestSupport
import Foundation
import Testing

@Suite struct RetrievalTests {
    /// `Tests/Fixtures/questions.json`, whose labels are a language model's.
    private struct Paperwork: Decodable {
        struct Document: Decodable {
            let name: String
            let pages: [String]
        }

        struct Question: Decodable {
            let question: String
            let name: String
            let page: Int
        }

        let documents: [Document]
        let questions: [Question]
    }

    /// By an export's manifest, which can bring the text of each page.
    private func add(_ documents: [Paperwork.Document], to shell: Shell) throws {
        var items: [[String: Any]] = []
        for document in documents {
            try shell.scratch.write("in/\(document.name)", document.pages.joined(separator: "\n"))
            items.append([
                "file": document.name, "kind": "document", "pages": document.pages.count, "text": document.pages,
            ])
        }
        let manifest: [String: Any] = ["format": "coffer-export", "version": 1, "items": items]
        try shell.scratch.write("in/manifest.json", JSONSerialization.data(withJSONObject: manifest))
        try shell.run("coffer config protect.types none --passphrase-file pass")
        let added = try shell.run("coffer import in --json").list("added")
        try #require(added.count == documents.count)
    }

    @Test func theRightPageIsAmongThePassagesForNineQuestionsInTen() throws {
        let path = URL(fileURLWithPath: #filePath + "/../../Fixtures/questions.json").standardized.path
        let paperwork = try JSONDecoder().decode(Paperwork.self, from: Data(contents(of: path)))
        try #require(paperwork.questions.count == 30)
        let pageCount = paperwork.documents.flatMap(\.pages).count
        let shell = try Shell()
        try add(paperwork.documents, to: shell)

        var missed: [String] = []
        for wanted in paperwork.questions {
            try shell.scratch.write("question", wanted.question)
            let sources = try shell.run(#"coffer ai ask "$(cat question)" --dry-run --json"#).list("sources")
            // Retrieving everything would find every page too.
            #expect(sources.count <= pageCount / 4, "\(wanted.question)")
            let isFound = sources.contains { source in
                (source["title"] as? String) == wanted.name && (source["page"] as? Int) == wanted.page
            }
            if !isFound { missed.append(wanted.question) }
        }
        print("\(30 - missed.count) of 30 questions find their page")
        #expect(missed.count <= 3, "Missed: \(missed)")
    }
}
