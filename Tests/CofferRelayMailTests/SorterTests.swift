import CofferCrypto
import CofferRelayMessages
import CofferStore
import Testing

@testable import CofferRelayMail

/// Has one inbox for each policy, named after it, and one that cannot store.
private struct RecordingPostbox: Postbox {
    struct Failure: Error { let name: String }

    let events = Shared<[String]>([])
    private let recipient = AgeIdentity(.random()).recipient.text

    func terms(at name: String) -> InboxTerms? {
        InboxTerms.Policy(rawValue: name == "broken" ? "anyone" : name).map {
            InboxTerms(
                seed: "00", recipient: recipient, policy: $0, approving: ["ann@good.example", "@bücher.example"])
        }
    }

    func deliver(_ letter: [UInt8], id: String, to name: String, isHeld: Bool) throws {
        guard name != "broken" else { throw Failure(name: name) }
        events.update { $0.append("\(name) \(isHeld ? "held" : "delivered")") }
    }

    func noteDiscarded(at name: String) { events.update { $0.append("\(name) counted") } }
}

private func sort(
    _ text: String, for names: [String], examine: @escaping (MessageBytes) throws -> Examination = examineHere
) -> (failed: Set<String>, events: [String], log: [String]) {
    let (postbox, log) = (RecordingPostbox(), Shared<[String]>([]))
    let sorter = Sorter(
        settings: MailSettings(domain: "relay.example", authservID: "mx"), postbox: postbox, examine: examine
    ) { line in
        log.update { $0.append(line) }
    }
    return (sorter.take(MessageBytes(text), for: names, at: 0), postbox.events.value.sorted(), log.value)
}

@Suite struct SorterTests {
    @Test(arguments: [
        ("Ann@good.example", "good.example", 0, ["anyone delivered", "approved delivered", "hold delivered"]),
        ("a@bücher.example", "xn--bcher-kva.example", 0, ["anyone delivered", "approved delivered", "hold delivered"]),
        ("ann@good.example", "evil.example", 0, ["anyone delivered", "approved held", "hold held"]),
        ("bob@good.example", "good.example", 0, ["anyone delivered", "hold held"]),
        ("ann@good.example", "good.example", 21, ["anyone counted", "approved counted", "hold counted"]),
        ("bob@good.example", "good.example", 21, ["anyone counted", "hold counted"]),
    ])
    func thePolicyDecides(from: String, passing: String, files: Int, events: [String]) {
        let text = mail(multipart([body] + Array(repeating: file("a.pdf"), count: files)), from: from)
        let outcome = sort(
            "Authentication-Results: mx; dmarc=pass header.from=\(passing)\r\n" + text,
            for: ["anyone", "approved", "hold", "unknown"])
        #expect(outcome.events == events)
        #expect(outcome.failed == [])
    }

    @Test func withoutAnExaminerEveryAddressIsDeferred() {
        let outcome = sort(mail(), for: ["anyone", "unknown"]) { _ in throw Examiner.Unavailable(reason: "none") }
        #expect(outcome.failed == ["anyone", "unknown"] && outcome.events == [])
    }

    @Test(arguments: [(100, "anyone delivered"), (101, "anyone counted"), (900, "anyone counted")])
    func aCoverIsBoundedAndNeverDefersMail(names: Int, event: String) {
        let name = String(repeating: "\u{1F600}", count: 196)
        let pictures = [".zip", ".exe"].flatMap { suffix in
            repeatElement(
                "Content-ID: <a>\r\n" + part("image/png", "inline; filename=\"\(name + suffix)\""),
                count: suffix == ".zip" ? names : 100)
        }
        let outcome = sort(mail(multipart(pictures, "related")), for: ["anyone", "unknown"])
        #expect(outcome.failed == [] && outcome.events == [event] && outcome.log == [])
    }

    @Test func aFailureDefersOnlyItsOwnAddressAndIsLoggedWithoutIt() {
        let outcome = sort(mail(), for: ["broken", "anyone"])
        #expect(outcome.failed == ["broken"])
        #expect(outcome.events == ["anyone delivered"])
        #expect(outcome.log.count == 1 && !outcome.log.joined().utf8.holds("broken"))
    }
}
