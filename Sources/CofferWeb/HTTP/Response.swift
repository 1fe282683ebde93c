import CofferJSON

/// An answer. Its body is read a part at a time, so it can be of any size.
struct Response {
    typealias Reader = (_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws -> Void

    /// Nothing of a stored file runs, loads anything or has the app's origin, even if it is opened by itself.
    private static let inert = "default-src 'none'; frame-ancestors 'none'; sandbox"
    private static let ofPages =
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        + "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'; "
        + "require-trusted-types-for 'script'; trusted-types 'none'"

    var status = 200
    var headers = [
        "Cache-Control": "no-store", "Content-Security-Policy": inert, "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer", "Cross-Origin-Resource-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
    ]
    private(set) var size: Int
    private(set) var read: Reader

    init(type: String, size: Int, read: @escaping Reader) {
        (self.size, self.read) = (size, read)
        headers["Content-Type"] = type
    }

    init(type: String, _ bytes: [UInt8]) {
        self.init(type: type, size: bytes.count) { range, body in try bytes[range].withUnsafeBytes(body) }
    }

    init(_ json: JSON) {
        var bytes: [UInt8] = []
        json.encode { bytes += $0 }
        self.init(type: "application/json", bytes)
    }

    init(status: Int, headers: [String: String] = [:]) {
        self.init(type: "text/plain", [])
        self.status = status
        self.headers.merge(headers) { $1 }
    }

    /// One of the app's own files.
    init?(appFile name: String, base: String = "") {
        let types = ["html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"]
        guard let text = embeddedFiles[name]?.description,
            let type = name.split(separator: ".").last.flatMap({ types[String($0)] })
        else { return nil }
        self.init(
            type: type + "; charset=utf-8",
            Array((type == "text/html" ? text.replacing("{{base}}", with: base) : text).utf8))
        headers["Content-Security-Policy"] = Self.ofPages
    }

    /// The part that a `Range` header asks for. One that is malformed or asks for several parts gets the whole.
    func narrowed(to header: String?) -> Response {
        var part = self
        part.headers["Accept-Ranges"] = "bytes"
        guard let range = header.flatMap({ Self.range($0, of: size) }) else { return part }
        guard !range.isEmpty else { return Response(status: 416, headers: ["Content-Range": "bytes */\(size)"]) }
        (part.status, part.size) = (206, range.count)
        part.headers["Content-Range"] = "bytes \(range.lowerBound)-\(range.upperBound - 1)/\(size)"
        part.read = { [read] in try read(range.lowerBound + $0.lowerBound..<range.lowerBound + $0.upperBound, $1) }
        return part
    }

    /// By RFC 9110. Empty if it cannot be satisfied.
    static func range(_ header: String, of size: Int) -> Range<Int>? {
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
