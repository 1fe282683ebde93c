import CofferKit
import CofferOTP
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferImport

/// Reads one source. Without a password, being asked for one fails the test.
func importCodes(_ bytes: [UInt8], password: String? = nil) throws -> CodeImport {
    try CodeImport.read([("file", bytes)]) { _ in CodePassword(try #require(password, "no password is needed")) }
}

func importCodes(_ text: String, password: String? = nil) throws -> CodeImport {
    try importCodes(Array(text.utf8), password: password)
}

/// The error of an import that must fail.
func codeFailure(_ bytes: some Collection<UInt8>, password: String? = nil, at place: SourceLocation = #_sourceLocation)
    -> CofferError?
{
    #expect(throws: CofferError.self, sourceLocation: place) { try importCodes(Array(bytes), password: password) }
}

/// A file that Python sealed.
func sealedByPython(_ job: String, _ plain: String, password: String) throws -> [UInt8] {
    try Peer.codes(job, Array(password.utf8).hex, input: plain)
}

/// One of the public sample exports, with what it should give.
struct CodeSample: Sendable, CustomTestStringConvertible {
    static let time = 1_700_000_000
    static let all = list("expected.json", "files").map(CodeSample.init)

    let json: JSONValue
    var file: String { json["file"].text }
    var password: String? { json["password"].string }
    var testDescription: String { file }

    static func list(_ file: String, _ key: String) -> [JSONValue] {
        (try? bytes(file)).flatMap { JSONValue(parsing: $0) }?[key].elements ?? []
    }

    static func bytes(_ file: String) throws -> [UInt8] { try contents(of: "\(SharedSamples.folder)/otp/\(file)") }

    static func text(_ file: String) throws -> String { String(decoding: try bytes(file), as: UTF8.self) }
}
