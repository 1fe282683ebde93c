import CofferRemotes
import FoundationEssentials

/// Reads a chat completion, as server-sent events or as one JSON object, whichever was asked for.
final class ChatReader: ReplyReader {
    struct Answer {
        let text: String
        /// Whether the model reached the limit on its length.
        let isCut: Bool
    }

    private struct Completion: Decodable {
        struct Choice: Decodable {
            struct Message: Decodable { let content: String? }

            enum CodingKeys: String, CodingKey {
                case delta, message
                case reason = "finish_reason"
            }

            let delta: Message?
            let message: Message?
            let reason: String?
        }

        let choices: [Choice]?
        let usage: Usage?
    }

    private static let thinking = (start: "<think>", end: "</think>")
    private static let longestAnswer = 1 << 18

    /// Only of a reply that has ended, since some servers report their use as they go.
    private(set) var tokens: Int?
    private var reported: Int?
    private let service: WebService
    private let onText: (String) -> Void
    private var isStream: Bool?
    private var line: [UInt8] = []
    /// What has come, until it is known not to be a reasoning model's thoughts.
    private var opening: String? = ""
    private var text = ""
    private var reason: String?
    private var isDone = false

    init(from service: WebService, onText: @escaping (String) -> Void) {
        (self.service, self.onText) = (service, onText)
    }

    func take(_ bytes: UnsafeRawBufferPointer) throws {
        for byte in bytes {
            if isStream == nil, byte > 32 { isStream = byte != UInt8(ascii: "{") }
            guard isStream == true else { continue }
            if byte == 10 || byte == 13 { try endLine() } else { line.append(byte) }
        }
    }

    func finish(body: [UInt8]) throws -> Answer {
        guard let isStream else { throw service.fault("sent an empty reply") }
        if isStream { try endLine() } else { try read(body) }
        guard !isStream || isDone || reason != nil else {
            throw service.fault(
                text.isEmpty && opening == ""
                    ? "did not answer as an OpenAI-compatible API does" : "cut its answer short")
        }
        if isDone || !isStream { tokens = reported }
        guard reason != "content_filter" else { throw service.fault("withheld its answer by a content filter") }
        if let rest = opening, !rest.hasPrefix(Self.thinking.start) { emit(rest) }
        guard !text.trimmed.isEmpty else {
            throw service.fault(
                reason == "length" ? "used up the answer's length before it said anything" : "gave an empty answer")
        }
        return Answer(text: text.trimmed, isCut: reason == "length")
    }

    private func endLine() throws {
        defer { line = [] }
        guard line.starts(with: "data:".utf8), !isDone else { return }
        let data = Array(line.dropFirst(5).drop { $0 == 32 })
        if data.starts(with: "[DONE]".utf8) { isDone = true } else if !data.isEmpty { try read(data) }
    }

    private func read(_ json: [UInt8]) throws {
        if let complaint = try? JSONDecoder().decode(Complaint.self, from: Data(json)) {
            throw service.fault("failed: \(complaint.text.line(limit: 200))")
        }
        guard let completion = try? JSONDecoder().decode(Completion.self, from: Data(json)) else {
            throw service.fault("sent a malformed reply")
        }
        reported = completion.usage?.tokens ?? reported
        guard let choice = completion.choices?.first else { return }
        reason = choice.reason.flatMap { $0.isEmpty ? nil : $0 } ?? reason
        let piece = (choice.delta ?? choice.message)?.content ?? ""
        guard piece.utf8.count + text.utf8.count + (opening?.utf8.count ?? 0) <= Self.longestAnswer else {
            throw service.fault("sent a far longer answer than was asked for")
        }
        add(piece)
    }

    private func add(_ piece: String) {
        guard let earlier = opening else { return emit(piece) }
        var start = (earlier + piece).drop(while: \.isWhitespace)
        if start.hasPrefix(Self.thinking.start), piece.contains(">"), let end = start.firstRange(of: Self.thinking.end)
        {
            start = start[end.upperBound...].drop(while: \.isWhitespace)
        }
        let mayThink = start.hasPrefix(Self.thinking.start) || Self.thinking.start.hasPrefix(start)
        opening = mayThink ? String(start) : nil
        if !mayThink { emit(String(start)) }
    }

    private func emit(_ piece: String) {
        text += piece
        if !piece.isEmpty { onText(piece) }
    }
}
