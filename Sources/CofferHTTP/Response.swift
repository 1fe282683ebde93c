import CofferStore

/// An answer. Its body is read a part at a time, so it can be of any size.
package struct Response {
    package typealias Reader = (_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws -> Void

    /// Nothing of a stored file runs, loads anything or has the server's origin, even if it is opened by itself.
    private static let inert = "default-src 'none'; frame-ancestors 'none'; sandbox"

    package var status = 200
    package var headers = [
        "Cache-Control": "no-store", "Content-Security-Policy": inert, "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer", "Cross-Origin-Resource-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
    ]
    package private(set) var size: Int
    package private(set) var read: Reader
    /// Where the body lies, if the kernel can send it from there.
    private(set) var file: (source: File, offset: Int)?

    package init(type: String, size: Int, read: @escaping Reader) {
        (self.size, self.read) = (size, read)
        headers["Content-Type"] = type
    }

    package init(type: String, _ bytes: [UInt8]) {
        self.init(type: type, size: bytes.count) { range, body in try bytes[range].withUnsafeBytes(body) }
    }

    package init(type: String, _ part: Range<Int>, of source: File) {
        self.init(type: type, size: part.count) { range, body in
            try source.read(range.count, at: part.lowerBound + range.lowerBound).withUnsafeBytes(body)
        }
        file = (source, part.lowerBound)
    }

    package init(status: Int, headers: [String: String] = [:]) {
        self.init(type: "text/plain", [])
        self.status = status
        self.headers.merge(headers) { $1 }
    }

    /// The same, keeping an object alive for as long as the body may have to be read.
    package func retaining(_ object: AnyObject) -> Response {
        var response = self
        response.read = { [read] range, body in try withExtendedLifetime(object) { try read(range, body) } }
        return response
    }

    /// The type of a page, or of a file that a page loads.
    package static func type(ofPageFile name: String) -> String? {
        let types = ["html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"]
        return name.split(separator: ".").last.flatMap { types[String($0)] }.map { $0 + "; charset=utf-8" }
    }

    /// The part that a `Range` header asks for. One that is malformed or asks for several parts gets the whole.
    package func narrowed(to header: String?) -> Response {
        var part = self
        part.headers["Accept-Ranges"] = "bytes"
        guard let range = header.flatMap({ Self.range($0, of: size) }) else { return part }
        guard !range.isEmpty else { return Response(status: 416, headers: ["Content-Range": "bytes */\(size)"]) }
        (part.status, part.size) = (206, range.count)
        part.file?.offset += range.lowerBound
        part.headers["Content-Range"] = "bytes \(range.lowerBound)-\(range.upperBound - 1)/\(size)"
        part.read = { [read] in try read(range.lowerBound + $0.lowerBound..<range.lowerBound + $0.upperBound, $1) }
        return part
    }

    /// By RFC 9110. Empty if it cannot be satisfied.
    package static func range(_ header: String, of size: Int) -> Range<Int>? {
        guard header.lowercased().hasPrefix("bytes=") else { return nil }
        let ends = header.dropFirst(6).split(separator: "-", omittingEmptySubsequences: false)
        guard ends.count == 2, ends.joined().allSatisfy({ $0.isASCII && $0.isNumber }) else { return nil }
        let numbers = ends.map { $0.isEmpty ? nil : Int($0) ?? .max }
        switch (numbers[0], numbers[1]) {
        case (nil, nil): return nil
        case (nil, let count?): return size - min(count, size)..<size
        case (let first?, let last):
            guard first <= last ?? .max else { return nil }
            return first >= size ? size..<size : first..<min(last ?? .max, size - 1) + 1
        }
    }
}
