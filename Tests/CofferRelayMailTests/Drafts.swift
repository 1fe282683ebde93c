import FoundationEssentials

@testable import CofferRelayMail

extension MessageBytes {
    convenience init(_ text: String) {
        self.init(capacity: text.utf8.count)
        Array(text.utf8).withUnsafeBytes(append)
    }

    var text: String { withBytes { $0.text } }
}

/// Each scalar stands for one byte.
func bytes(_ text: String) -> [UInt8] { text.unicodeScalars.map { UInt8($0.value) } }

func part(_ type: String = "application/octet-stream", _ disposition: String, _ content: [UInt8] = bytes("words"))
    -> String
{
    "Content-Type: \(type)\r\nContent-Disposition: \(disposition)\r\nContent-Transfer-Encoding: base64\r\n\r\n"
        + Data(content).base64EncodedString(options: .lineLength76Characters) + "\r\n"
}

func file(_ name: String, _ content: [UInt8] = bytes("words")) -> String {
    part("application/octet-stream", "attachment; filename=\"\(name)\"", content)
}

func multipart(_ parts: [String], _ subtype: String = "mixed", boundary: String = "edge") -> String {
    "Content-Type: multipart/\(subtype); boundary=\(boundary)\r\n\r\n"
        + parts.map { "--\(boundary)\r\n\($0)\r\n" }.joined() + "--\(boundary)--\r\n"
}

let body = "Content-Type: text/plain\r\n\r\nThe body stays.\r\n"

func mail(_ content: String = body, from: String = "Ann <ann@good.example>", subject: String = "Bill") -> String {
    "From: \(from)\r\nSubject: \(subject)\r\nMIME-Version: 1.0\r\n" + content
}

/// As the examiner would, but in this process. Tests/Relay has the messages that need a process of their own.
func examineHere(_ message: MessageBytes) -> Examination {
    guard let whole = Findings.ofWhole(message) else { return (Findings.ofHeader(of: message), nil) }
    return (whole.findings, whole.message)
}

func arrival(_ text: String, authservID: String? = "MX.relay.example") -> Arrival {
    let message = MessageBytes(text)
    return Arrival(message, examineHere(message), authservID: authservID, at: 7)
}
