import CofferKit

/// A model's answer to a question.
public struct Answer: Sendable {
    /// A passage that went with the question.
    public struct Source: Sendable {
        /// How the answer cites it: `[1]`.
        public let number: Int
        /// Its item, page and words.
        public let passage: Passage
        /// Whether the answer does.
        public let isCited: Bool
    }

    /// Plain text, which may be wrong.
    public let text: String
    /// Whether the model reached the limit on its length.
    public let isCut: Bool
    /// All that was sent with the question.
    public let sources: [Source]
    /// Every mark of those items.
    public let marks: [Mark]
    /// What the leak check found, or why it could not run.
    public let warnings: [String]
    /// Stores it as a note with those marks, if the rules still hold.
    public let save: @Sendable () throws -> Item
}

extension Assistant {
    private static let longestQuestion = 2000

    /// The passages that `ask` would send. This sends nothing, and works while the assistant is off.
    ///
    /// - Parameter subjects: Nil for the whole space.
    public func passages(for question: String, in subjects: Subjects? = nil) throws -> [Answer.Source] {
        let settings = try space.assistantSettings()
        let model = settings.endpoint.isEmpty ? nil : try Model(settings, name: settings.model)
        return try retrieve(
            question, subjects, isLocal: model?.destination.isLocal ?? true, room: model?.room ?? 12_000
        )
        .passages.enumerated().map { Answer.Source(number: $0 + 1, passage: $1, isCited: false) }
    }

    /// Sends a question with the passages that fit it best.
    ///
    /// - Parameter subjects: Nil for the whole space.
    /// - Parameter onText: Gets the answer in pieces as it comes. If this then throws, they are not an answer.
    public func ask(_ question: String, about subjects: Subjects? = nil, onText: @escaping (String) -> Void = { _ in })
        throws -> Answer
    {
        let model = try model()
        let (passages, selection) = try retrieve(
            question, subjects, isLocal: model.destination.isLocal, room: model.room)
        guard !passages.isEmpty else {
            throw CofferError(
                .notFound,
                subjects == nil
                    ? "nothing that may be sent has a word of that question. A protected item is asked about only by its name. Nothing was sent."
                    : "there is no text to ask about. Nothing was sent.")
        }
        var prompt = Prompt(
            task:
                "Answer the question briefly, from the numbered passages alone. After each fact put the number of its passage, as in [1]. "
                + "If the passages do not hold the answer, say so.", length: model.answerLength)
        prompt.message = { texts in
            let parts = passages.indices.map { at in
                "[\(at + 1)] \(texts[1 + 2 * at])\(passages[at].page.map { ", page \($0)" } ?? "")\n\(texts[2 + 2 * at])"
            }
            return (parts + ["Question: " + texts[0]]).joined(separator: "\n\n")
        }
        let parcel = Parcel(
            sources: passages.map(\.item.id).withoutRepeats(),
            texts: [question.trimmed] + passages.flatMap { [$0.item.title.line(limit: 100), $0.text] })
        let what = "your question, the title and \(counted(passages.count, "passage")) of the text"
        let errand = try begin("ask", sending: what, [parcel], selection, to: model, for: prompt)
        let answer = try model.answer(prompt, about: errand.parcels[0], on: errand, onText: onText)

        let cited = Set(
            answer.text.matches(of: /\[([0-9, ]{1,40})\]/).flatMap {
                $0.1.split { !$0.isNumber }.compactMap { Int($0) }
            })
        let sources = passages.enumerated().map {
            Answer.Source(number: $0 + 1, passage: $1, isCited: cited.contains($0 + 1))
        }
        let note = NoteDraft(
            title: question.line(limit: 200),
            text: ([answer.text, ""] + sources.shown.map(\.citation)).joined(separator: "\n").asMarkdown)
        return Answer(
            text: answer.text, isCut: answer.isCut, sources: sources, marks: try errand.marks(),
            warnings: errand.warnings
        ) { try errand.addNote(note) }
    }

    private func retrieve(_ question: String, _ subjects: Subjects?, isLocal: Bool, room: Int) throws -> (
        passages: [Passage], selection: Selection
    ) {
        guard (1...Self.longestQuestion).contains(question.trimmed.utf8.count) else {
            throw CofferError(.invalid, "a question has from 1 to \(Self.longestQuestion) bytes.")
        }
        let chosen = try subjects.map { try choose($0, isLocal: isLocal) }
        for skipped in chosen?.skipped ?? [] { space.notify("Left out: \(skipped.reason)") }
        let selection = chosen?.selection ?? .batch
        return (
            try space.passages(
                for: question, in: chosen?.ids, selection, isLocal: isLocal, room: room - question.utf8.count),
            selection
        )
    }
}

extension Answer.Source {
    package var citation: String {
        let place = [passage.attachment, passage.page.map { "page \($0)" }].compactMap { $0 }
        return "[\(number)] " + (["\(passage.item.title) (\(passage.item.id.short))"] + place).joined(separator: ", ")
    }
}

extension [Answer.Source] {
    /// Those that are cited, or all if the model cited none.
    package var shown: Self { contains(where: \.isCited) ? filter(\.isCited) : self }
}
