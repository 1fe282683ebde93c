import CofferCrypto

/// A request's head. Its headers and arguments can be read only until it has been answered.
struct Request {
    let method: String
    /// Decoded, without the query string.
    let path: String
    var header: (String) -> String? = { _ in nil }
    var argument: (String) -> String? = { _ in nil }

    var components: [String] { path.split(separator: "/").map(String.init) }
    var isReading: Bool { method == "GET" || method == "HEAD" }
    var length: Int? { header("Content-Length").flatMap { Int($0) } }
}

/// What is to be done with a request's body.
struct Reception {
    /// The most bytes that it may have.
    let limit: Int
    var append: (UnsafeRawBufferPointer) throws -> Void = { _ in }
    let finish: () throws -> Response

    /// For a request with no body.
    static func answer(_ response: @escaping () throws -> Response) -> Reception {
        Reception(limit: 0, finish: response)
    }

    static func gathering(upTo limit: Int, then finish: @escaping ([UInt8]) throws -> Response) -> Reception {
        var bytes: [UInt8] = []
        return Reception(
            limit: limit, append: { bytes += $0 },
            finish: {
                defer { bytes.wipe() }  // It may hold a passphrase.
                return try finish(bytes)
            })
    }
}
