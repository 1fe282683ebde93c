import CofferKit
import CofferRemotes
import CofferStore
import FoundationEssentials

/// Reads one reply as it comes.
protocol ReplyReader: AnyObject {
    associatedtype Value

    /// As the endpoint reported them, if it has.
    var tokens: Int? { get }

    func take(_ bytes: UnsafeRawBufferPointer) throws
    func finish(body: [UInt8]) throws -> Value
}

/// The only code that sends for the assistant, and it does so inside the gate.
extension Errand {
    private static let largestReply = 8 << 20

    /// - Parameter json: With none it is a GET, and the ledger keeps the target.
    func send<Reader: ReplyReader>(
        _ parcel: Cleared, to service: WebService, target: String, json: [UInt8]?, key: String = "", tokens: Int,
        reader makeReader: () -> Reader
    ) throws -> Reader.Value {
        var pause = 500
        return try cross(parcel, request: json ?? Array(target.utf8), tokens: tokens) { mustStop in
            let reader = makeReader()
            var (body, wasSent, retry): ([UInt8], Bool, Int?) = ([], false, nil)
            var attempt = Attempt(
                Result {
                    let reply: WebService.Reply
                    do {
                        reply = try service.send(to: target, json: json, key: key, isCancelled: mustStop) {
                            wasSent = true
                        } sink: { part in
                            guard body.count + part.count <= Self.largestReply else {
                                throw service.fault("sent a reply of over 8 MiB")
                            }
                            body += part
                            try reader.take(part)
                        }
                    } catch let error as StoreError {
                        throw CofferError(
                            .failed,
                            "\(error).\(wasSent ? " Nothing was changed." : " Is it running? Nothing was sent.")")
                    }
                    guard reply.failure == nil else {
                        body = reply.body
                        let wait = reply.retryAfter.map { min($0, 3600) * 1000 } ?? pause
                        if reply.status == 429 || reply.status >= 500, wait <= 20_000 { retry = wait }
                        throw service.explaining(reply, hiding: key, isSearch: json == nil)
                    }
                    return try reader.finish(body: body)
                })
            pause *= 3
            (attempt.reply, attempt.tokens, attempt.wasSent, attempt.pause) = (body, reader.tokens, wasSent, retry)
            return attempt
        }
    }
}

extension WebService {
    init(typed: String) throws {
        do {
            try self.init(typed)
        } catch let error as StoreError {
            throw CofferError(.invalid, "\(error).")
        }
    }

    /// The path of a route of an OpenAI-compatible API, whether the user gave its host, its base or a route.
    func route(_ name: String) -> String {
        let base = ["/chat/completions", "/embeddings"].first(where: path.hasSuffix).map {
            String(path.dropLast($0.count))
        }
        return (base ?? (path.isEmpty ? "/v1" : path)) + "/" + name
    }

    func fault(_ clause: String) -> CofferError { CofferError(.failed, "\(host) \(clause). Nothing was changed.") }

    fileprivate func explaining(_ reply: Reply, hiding key: String, isSearch: Bool) -> CofferError {
        let said = (try? JSONDecoder().decode(Complaint.self, from: Data(reply.body)))?.text ?? ""
        let shown = said.isEmpty ? "" : ": " + (key.isEmpty ? said : said.replacing(key, with: "…")).line(limit: 200)
        let answer = "(HTTP \(reply.status)\(shown))"
        let isTooLong =
            reply.status == 413 || said.lowercased().contains(/context.(length|size|window)|too long|maximum context/)
        return switch reply.status {
        case 300..<400: CofferError(.failed, "\(reply.failure?.description ?? ""). Nothing was changed.")
        case 400..<500 where isTooLong && reply.status != 429:
            fault(
                "says that the text is too long for the model \(answer). Give its real size with `coffer ai on --context`"
            )
        case 403 where isSearch:
            fault("refuses to give JSON \(answer). Add json to search.formats in SearXNG's settings.yml")
        case 401, 403: fault("refused the key \(answer). Give one with `coffer ai on --key-file`")
        case 404: fault("has no such model or route \(answer). Check the address and the model's name")
        case 429: fault("has had too many requests, or the account has no credit \(answer)")
        case 500...: fault("is busy or failing \(answer)")
        default: fault("refused the request \(answer)")
        }
    }
}

/// An endpoint's own words about a failure, as `{"error": "…"}` or `{"error": {"message": "…"}}`.
struct Complaint: Decodable {
    private enum Key: CodingKey { case error, message }

    let text: String

    init(from decoder: any Decoder) throws {
        let top = try decoder.container(keyedBy: Key.self)
        text =
            try (try? top.decode(String.self, forKey: .error))
            ?? top.nestedContainer(keyedBy: Key.self, forKey: .error).decode(String.self, forKey: .message)
    }
}

/// What an endpoint says that a request used.
struct Usage: Decodable {
    private enum Key: String, CodingKey {
        case total = "total_tokens"
        case prompt = "prompt_tokens"
        case completion = "completion_tokens"
    }

    /// Nil unless it is a believable count.
    let tokens: Int?

    init(from decoder: any Decoder) throws {
        let members = try? decoder.container(keyedBy: Key.self)
        func count(_ key: Key) -> Int? {
            (try? members?.decode(Int.self, forKey: key)).flatMap { (1...1 << 32).contains($0) ? $0 : nil }
        }
        tokens = count(.total) ?? count(.prompt).flatMap { prompt in count(.completion).map { prompt + $0 } }
    }
}
