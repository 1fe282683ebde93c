import CofferJSON
import CofferKit
import CofferRemotes
import FoundationEssentials

/// A chat model behind an OpenAI-compatible API.
struct Model {
    let settings: AssistantSettings
    let destination: Destination
    private let service: WebService

    init(_ settings: AssistantSettings, name: String) throws {
        (self.settings, service) = (settings, try WebService(typed: settings.endpoint))
        destination = Destination(host: service.host, isLocal: service.isLoopback, model: name)
    }

    /// The most tokens that an answer is given.
    var answerLength: Int { min(settings.context / 4, 2048) }

    /// About how many bytes of a document fit beside the instructions and the answer.
    var room: Int { Self.bytes(inTokens: settings.context - answerLength - 256) }

    /// Paperwork, with its numbers, takes more tokens than prose.
    static func bytes(inTokens tokens: Int) -> Int { tokens * 5 / 2 }

    /// Returns the answer with the protected names put back.
    ///
    /// - Parameter onText: Gets the answer in pieces as it comes.
    func answer(_ prompt: Prompt, about parcel: Errand.Cleared, on errand: Errand, onText: ((String) -> Void)? = nil)
        throws -> ChatReader.Answer
    {
        var pending = ""
        let answer = try errand.send(
            parcel, to: service, target: service.route("chat/completions"),
            json: body(prompt, parcel.texts, streams: onText != nil).bytes, key: settings.key,
            tokens: prompt.worstCase(for: parcel.texts)
        ) {
            ChatReader(from: service) { piece in
                pending += piece
                if case let settled = parcel.names.takeSettled(from: &pending), !settled.isEmpty { onText?(settled) }
            }
        }
        if !pending.isEmpty { onText?(parcel.names.restoring(pending)) }
        return .init(text: parcel.names.restoring(answer.text), isCut: answer.isCut)
    }

    /// For an answer that is of no use unless it is whole.
    func whole(_ answer: ChatReader.Answer) throws -> String {
        guard !answer.isCut else { throw service.fault("stopped before the answer was whole") }
        return answer.text
    }

    /// The caller puts the names back, into the values.
    func value<Value: Decodable>(
        _ prompt: Prompt, about parcel: Errand.Cleared, on errand: Errand, fits: @escaping (Value) -> Bool
    ) throws -> Value {
        try errand.send(
            parcel, to: service, target: service.route("chat/completions"),
            json: body(prompt, parcel.texts, streams: false).bytes,
            key: settings.key, tokens: prompt.worstCase(for: parcel.texts)
        ) {
            SchemaReader(ChatReader(from: service) { _ in }) { answer in
                // Some models put it in a code fence.
                let text = try whole(answer).utf8
                guard let start = text.firstIndex(of: UInt8(ascii: "{")),
                    let end = text.lastIndex(of: UInt8(ascii: "}")), start < end,
                    let value = try? JSONDecoder().decode(Value.self, from: Data(text[start...end])), fits(value)
                else { throw service.fault("gave an answer that is not in the form that was asked for") }
                return value
            }
        }
    }

    /// It names no user or device, and offers no tool.
    private func body(_ prompt: Prompt, _ texts: [String], streams: Bool) -> JSON {
        var content = JSON(prompt.message(texts))
        if let picture = prompt.picture {
            let url = JSON("data:image/jpeg;base64," + Data(picture).base64EncodedString())
            content = JSON(
                [["type": JSON("text"), "text": content], ["type": JSON("image_url"), "image_url": ["url": url]]]
                    as [JSON]
            ) { $0 }
        }
        let messages: [JSON] = [
            ["role": JSON("system"), "content": JSON(prompt.system)], ["role": JSON("user"), "content": content],
        ]
        var members: [(String, JSON)] = [
            ("model", JSON(destination.model)), ("messages", JSON(messages) { $0 }), ("store", JSON(false)),
            ("stream", JSON(streams)),
        ]
        // OpenAI's reasoning models take neither the older name nor a temperature, and Ollama only the older name.
        members +=
            service.host == "api.openai.com"
            ? [("max_completion_tokens", JSON(prompt.length))]
            : [("max_tokens", JSON(prompt.length)), ("temperature", JSON(0))]
        if streams { members.append(("stream_options", ["include_usage": JSON(true)])) }
        if let schema = prompt.schema {
            let format: JSON = ["name": JSON("answer"), "strict": JSON(true), "schema": schema]
            members.append(("response_format", ["type": JSON("json_schema"), "json_schema": format]))
        }
        return .object(members)
    }
}

/// Checks an answer while its try is still open, so that the ledger says whether it was of use.
private final class SchemaReader<Value>: ReplyReader {
    private let chat: ChatReader
    private let check: (ChatReader.Answer) throws -> Value

    init(_ chat: ChatReader, check: @escaping (ChatReader.Answer) throws -> Value) {
        (self.chat, self.check) = (chat, check)
    }

    var tokens: Int? { chat.tokens }
    func take(_ bytes: UnsafeRawBufferPointer) throws { try chat.take(bytes) }
    func finish(body: [UInt8]) throws -> Value { try check(chat.finish(body: body)) }
}
