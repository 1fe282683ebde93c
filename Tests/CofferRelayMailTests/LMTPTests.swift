import Glibc
import Testing

@testable import CofferRelayMail

private let envelope = "LHLO mx\r\nMAIL FROM:<>\r\nRCPT TO:<a@relay.example>\r\nDATA\r\n"

private struct Conversation: Equatable {
    var codes: [Int] = []
    var messages: [String] = []
    var names: [[String]] = []

    init(_ script: String, step: Int = .max / 2) {
        var (session, replies) = (LMTPSession(domain: "relay.example", sizeLimit: 40), "")
        let input = Array(script.utf8)
        for start in stride(from: 0, to: input.count, by: step) {
            replies += input[start...].prefix(step).withUnsafeBytes {
                session.receive($0) { message, recipients in
                    messages.append(message.text)
                    names.append(recipients)
                    return ["failing"]
                }
            }
        }
        codes = replies.split(separator: "\r\n").filter { $0.dropFirst(3).first == " " }.compactMap {
            Int($0.prefix(3))
        }
    }
}

@Suite struct LMTPTests {
    @Test(arguments: [
        ("EHLO mx\r\nHELO mx\r\nLHLO\r\nMAIL FROM:<>\r\n", [500, 500, 501, 503]),
        (
            "lhlo mx\r\nRCPT TO:<a@relay.example>\r\nDATA\r\nMAIL FROM:<>\r\nDATA\r\nMAIL FROM:<>\r\n",
            [250, 503, 503, 250, 503, 503]
        ),
        (
            "LHLO mx\r\nMAIL FROM:<\"a> b\"@c> SIZE=40 BODY=8BITMIME SMTPUTF8\r\nRSET\r\nRCPT TO:<a@relay.example>\r\n",
            [250, 250, 250, 503]
        ),
        (
            "LHLO mx\r\nMAIL FROM:<> SIZE=41\r\nMAIL FROM:<> SIZE=99999999999999999999\r\nMAIL FROM:<> SIZE=-1\r\n",
            [250, 552, 552, 501]
        ),
        ("LHLO mx\r\nMAIL FROM:<> BODY=BINARYMIME\r\nMAIL FROM:a@b\r\nMAIL FROM:<a@b\r\n", [250, 555, 501, 501]),
        ("LHLO mx\r\nMAIL FROM:<>\r\nRCPT TO:<a@other.example>\r\nRCPT TO:<>\r\nDATA\r\n", [250, 250, 550, 501, 503]),
        ("NOOP\nNOOP \0\r\nNOOP \(String(repeating: "x", count: 1018))\r\nNOOP x\r\n", [500, 500, 500, 250]),
        ("VRFY a\r\nQUIT\r\nNOOP\r\n", [252, 221]),
        ("POST / HTTP/1.1\r\n" + envelope, [421]),
        (String(repeating: "WHAT\r\n", count: 30), Array(repeating: 500, count: 20) + [421]),
    ])
    func commandsAreAnsweredInOrder(script: String, codes: [Int]) {
        for step in [1, 7, 5000] { #expect(Conversation(script, step: step).codes == codes) }
    }

    @Test(arguments: [
        ("", ""), ("a\r\n", "a\r\n"), ("..\r\n...b\r\n.c\r\n", ".\r\n..b\r\nc\r\n"),
        ("a\n.\nQUIT\r\n", "a\n.\nQUIT\r\n"), ("a\n.\r\nQUIT\r\n", "a\n.\r\nQUIT\r\n"),
        ("a\r\n.\nQUIT\r\n", "a\r\n\nQUIT\r\n"), ("a\r.\r\n", "a\r.\r\n"), (".\r\r\n.\rb\r\n", "\r\r\n\rb\r\n"),
    ])
    func onlyALoneDotBetweenLineEndsEndsTheData(sent: String, kept: String) {
        for step in [1, 2, 3, 5000] {
            let conversation = Conversation(envelope + sent + ".\r\nNOOP\r\n", step: step)
            #expect(conversation.messages == [kept])
            #expect(conversation.codes == [250, 250, 250, 354, 250, 250])
        }
    }

    @Test func eachAcceptedRecipientGetsAReplyAndEachNameOneDelivery() {
        let paths = ["Ab+bills@Relay.Example", "x@other.example", "failing@relay.example", "@hop:\"ab\"@relay.example"]
        let conversation = Conversation(
            "LHLO mx\r\nMAIL FROM:<>\r\n" + paths.map { "RCPT TO:<\($0)>\r\n" }.joined() + "DATA\r\n.\r\nDATA\r\n")
        #expect(conversation.codes == [250, 250, 250, 550, 250, 250, 354, 250, 451, 250, 503])
        #expect(conversation.names == [["ab", "failing"]])
    }

    @Test func recipientsAreBounded() {
        let script = "LHLO mx\r\nMAIL FROM:<>\r\n" + (0...100).map { "RCPT TO:<a\($0)@relay.example>\r\n" }.joined()
        #expect(Conversation(script).codes == Array(repeating: 250, count: 102) + [452])
    }

    @Test func aMessageOneByteTooLargeIsReadToItsEndAndRefused() {
        let (fitting, large) = (String(repeating: "x", count: 32) + "\r\nQUIT\r\n", String(repeating: "x", count: 33))
        let conversation = Conversation(envelope + large + "\r\nQUIT\r\n.\r\n" + envelope + fitting + ".\r\n")
        #expect(conversation.codes == [250, 250, 250, 354, 552, 250, 250, 250, 354, 250])
        #expect(conversation.messages == [fitting])
    }

    @Test(arguments: [(0.05, 600.0, false), (600, 0.05, false), (600, 600, true)])
    func aStalledClientIsDismissed(silence: Double, transaction: Double, isCancelled: Bool) throws {
        var ends: [Int32] = [0, 0]
        try #require(socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0, &ends) == 0)
        defer { for end in ends { close(end) } }
        let script = envelope + "half a message"
        try #require(write(ends[1], script, script.utf8.count) == script.utf8.count)
        LMTPServer.attend(
            ends[0], as: LMTPSession(domain: "relay.example"), silence: .seconds(silence),
            transaction: .seconds(transaction), isCancelled: { isCancelled },
            deliver: { _, _ in
                Issue.record("half a message was delivered")
                return []
            })
        var replies = [UInt8](repeating: 0, count: 4096)
        let count = read(ends[1], &replies, replies.count)
        #expect(replies.prefix(max(count, 0)).text.split(separator: "\r\n").last?.hasPrefix("421 ") == true)
    }
}
