import CofferCrypto

/// A request's head. Its headers and arguments can be read only until it has been answered.
package struct Request {
    package let method: String
    /// Decoded, without the query string.
    package let path: String
    /// The path and any query, as they were sent.
    package internal(set) var target: String
    package internal(set) var peer = IPAddress.unspecified
    var socket: Int32 = -1
    /// Every value of a header, in order.
    package internal(set) var headers: (String) -> [String] = { _ in [] }
    package internal(set) var argument: (String) -> String? = { _ in nil }

    package init(method: String, path: String) { (self.method, self.path, target) = (method, path, path) }

    package func header(_ name: String) -> String? { headers(name).first }

    package var components: [String] { path.split(separator: "/").map(String.init) }
    package var isReading: Bool { method == "GET" || method == "HEAD" }
    package var length: Int? { header("Content-Length").flatMap { Int($0) } }
}

/// What is to be done with a request's body.
package struct Reception {
    /// A body that is over the limit.
    package struct Excess: Error {
        package let limit: Int

        package init(limit: Int) { self.limit = limit }
    }

    /// The most bytes that it may have.
    package let limit: Int
    package var append: (UnsafeRawBufferPointer) throws -> Void
    package let finish: () throws -> Response

    package init(
        limit: Int, append: @escaping (UnsafeRawBufferPointer) throws -> Void = { _ in },
        finish: @escaping () throws -> Response
    ) {
        (self.limit, self.append, self.finish) = (limit, append, finish)
    }

    /// For a request with no body.
    package static func answer(_ response: @escaping () throws -> Response) -> Reception {
        Reception(limit: 0, finish: response)
    }

    package static func gathering(upTo limit: Int, then finish: @escaping ([UInt8]) throws -> Response) -> Reception {
        var bytes: [UInt8] = []
        return Reception(
            limit: limit, append: { bytes += $0 },
            finish: {
                defer { bytes.wipe() }  // It may hold a passphrase.
                return try finish(bytes)
            })
    }
}
