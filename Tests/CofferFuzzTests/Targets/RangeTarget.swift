import CofferHTTP
import CofferStore

@testable import CofferRemotes

/// A size in one byte, then a `Range` header for a body of that size, or the `Content-Range` of a store's reply.
enum RangeTarget: FuzzTarget {
    static let name = "range"
    static let sources = ["CofferHTTP/Response.swift"]
    static let longest = 128

    private static let content = [UInt8].fixed(255)

    static func madeSeeds() -> [[UInt8]] {
        ["bytes=0-9", "bytes=90-", "Bytes=-5", "bytes=7-99999999999999999999", "bytes 4-7/100"].map { [100] + $0.utf8 }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        let (body, header) = (Array(content.prefix(input.number())), input.rest.string)
        if let range = Response.range(header, of: .max) {
            try check(range.lowerBound >= 0, "a range lies inside the body")
        }

        let response = Response(type: "text/plain", body).narrowed(to: header)
        var sent: [UInt8] = []
        try response.read(0..<response.size) { sent += $0 }
        switch response.status {
        case 206:
            let numbers = response.headers["Content-Range", default: ""].split { !$0.isNumber }.compactMap { Int($0) }
            try check(
                numbers.count == 3 && numbers[0] <= numbers[1] && numbers[1] < body.count, "a part lies inside the body"
            )
            try check(sent == Array(body[numbers[0]...numbers[1]]), "a part is the one that Content-Range names")
        case 416: try check(sent.isEmpty, "a refusal has no body")
        default: try check(sent == body, "any other header gets the whole")
        }

        let reply = HTTPReply(server: "server", status: 206, headers: ["content-range": header], body: [1, 2, 3, 4])
        return (try? reply.part(4..<8)) != nil || response.status == 206
    }
}
