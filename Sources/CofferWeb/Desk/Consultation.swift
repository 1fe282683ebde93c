import CofferAssist
import CofferCrypto
import CofferHTTP
import CofferJSON
import CofferKit
import CofferStore

/// The app's one call to the assistant at a time: its text so far, and results that wait to be saved.
final class Consultation: Sendable {
    /// Thrown to take the question of consent to the page.
    private struct Question: Error { let request: ConsentRequest }

    /// Nil while no call runs.
    let text = Shared<String?>(nil)
    let isStopped = Shared(false)
    private let unsaved = Shared<[(token: Token, save: @Sendable () throws -> Item)]>([])

    /// - Parameter agreed: The user's answer, and the token of the question that it answers.
    func run(
        in open: OpenSpace, agreed: (token: String, answer: ConsentRequest.Answer)?,
        _ work: (Assistant, _ onText: @escaping (String) -> Void) throws -> JSON
    ) throws -> JSON {
        guard
            text.update({ text in
                defer { text = text ?? "" }
                return text == nil
            })
        else {
            throw CofferError(.failed, "the assistant is busy with another request.")
        }
        defer { text.value = nil }
        isStopped.value = false
        let assistant = Assistant(open.space, monitor: Monitor(isCancelled: { open.hasEnded || self.isStopped.value }))
        { request in
            guard let agreed, agreed.token == request.token else { throw Question(request: request) }
            return agreed.answer
        }
        do {
            return try work(assistant) { piece in self.text.update { $0? += piece } }
        } catch let question as Question {
            let request = question.request
            return [
                "consent": [
                    "token": JSON(request.token), "host": JSON(request.host), "local": JSON(request.isLocal),
                    "what": JSON(request.what),
                    "items": JSON(request.items), "size": JSON(request.size), "warnings": JSON(request.warnings),
                ]
            ]
        }
    }

    /// Keeps the last few, so that saving one takes no second request.
    func keep(_ save: @escaping @Sendable () throws -> Item) -> (String, JSON) {
        let token = Token()
        unsaved.update { $0 = $0.suffix(7) + [(token, save)] }
        return ("result", JSON(token.text))
    }

    func save(_ token: String) throws -> Item {
        guard let kept = unsaved.value.first(where: { $0.token.matches(token) }) else {
            throw CofferError(.notFound, "that result is no longer kept. Ask again.")
        }
        isStopped.value = false
        return try kept.save()
    }

    func forget() { unsaved.value = [] }
}

extension ConsentRequest {
    /// Changes with anything that the user was shown.
    fileprivate var token: String {
        SHA256.hash(
            Array(([host, what, "\(size)"] + items.map(\.id.description) + warnings).joined(separator: "\n").utf8)
        ).hex
    }
}
