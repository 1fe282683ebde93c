import Testing

@testable import CofferRelayMail

private let pass = "dmarc=pass header.from=good.example"
private let ours = "Authentication-Results: mx.relay.example; \(pass)\r\n"
private let received = "Received: from a by mx.relay.example\r\n"

private func verifies(_ results: String) -> Bool {
    arrival("Authentication-Results: \(results)\r\n" + received + mail()).cover.verified
}

@Suite struct VerificationTests {
    @Test(arguments: [
        pass, "DMARC = Pass Header . From = \"GOOD.example\"", "dmarc/1=pass(a (b) \\) c)header.from=good.example (d)",
        "dkim=fail header.d=good.example;\r\n\tspf=fail smtp.mailfrom=a@good.example;\r\n \(pass)",
        "dkim=pass (2048-bit key; unprotected) header.d=good.example header.i=@good.example header.b=a/b+c=",
        "dkim=fail header.d=other.example; dkim=pass reason=\"good; signature\" header.d=good.example",
        "spf=pass smtp.mailfrom=good.example", "spf=pass smtp.mailfrom=bounce=x@good.example",
        "spf=none smtp.helo=mx.good.example; spf=pass smtp.mailfrom=\"a b\"@good.example",
        "spf=pass (mx: domain of \"a=b@good.example\" designates ::1) smtp.mailfrom=\"a=b@good.example\"",
        "arc=pass (\"other.example:s=arc:i=1\"); dmarc=pass (policy=none) header.from=good.example",
    ])
    func aPassForTheFromDomainVerifies(results: String) { #expect(verifies("mx.relay.example; " + results)) }

    @Test(arguments: [
        "none", "dmarc=pass", "dmarc=passed header.from=good.example", "dmarc=pass header.from=evil.example",
        "dmarc=pass header.from=sub.good.example", "dmarc=pass header.from=good.example.evil.example",
        "dmarc=pass header.d=good.example", "x-dmarc=pass header.from=good.example",
        "dmarc=fail header.from=good.example; dkim=pass header.d=good.example",
        "dmarc=none; spf=pass smtp.mailfrom=a@good.example", "dmarc=temperror; dkim=pass header.d=good.example",
        "dmarc=pass header.from=evil.example; dkim=pass header.d=good.example",
        "dkim=pass header.d=example", "dkim=pass header.d=evil.example header.i=@good.example",
        "spf=pass smtp.helo=good.example", "spf=softfail smtp.mailfrom=good.example",
        "spf=pass smtp.mailfrom=a@notgood.example",
        // Doubled or contradictory.
        "\(pass); \(pass)", "\(pass); dmarc=fail header.from=good.example", "\(pass) header.from=good.example",
        "dkim=pass header.d=good.example; dkim=fail header.d=good.example",
        "spf=pass smtp.mailfrom=good.example; spf=fail smtp.mailfrom=evil.example",
        // Only quoted.
        "spf=fail (; \(pass))", "spf=fail (\\); \(pass) \\()", "spf=fail reason=\"; \(pass)\"",
        "spf=fail reason=\"\\\"; \(pass); x=y reason=\\\"\"",
        // Through the envelope.
        "spf=pass smtp.mailfrom=\"a@good.example\"@evil.example", "spf=pass smtp.mailfrom=good.example@evil.example",
        "spf=pass smtp.mailfrom=a@good.example@evil.example", "spf=pass smtp.mailfrom=\"a@evil.example@good.example\"",
        "spf=pass smtp.mailfrom=\"; \(pass) \"@evil.example",
        "spf=pass (domain of \"); \(pass) (@evil.example\" is fine) smtp.helo=evil.example",
        // Malformed.
        "", "\(pass);", "\(pass) (", "\(pass) )", "\(pass) stray", "\(pass); spf", "\(pass); spf=pass reason=\"",
        "\(pass)\0.evil.example", "\(pass)\n.evil.example", "\(pass)\r", "\(pass) reason=late", "none; \(pass)",
        "dmarc/2=pass header.from=good.example", "dmarc=pass header.from=\"good.example\"x.y=z",
        "dmarc=pass header.from==?utf-8?q?good.example?=",
    ])
    func anythingElseDoesNot(results: String) { #expect(!verifies("mx.relay.example; " + results)) }

    @Test(arguments: [
        ("MX.Relay.Example", true), ("(a) \"mx.relay.example\" 1", true), ("mx.relay.example 2", false),
        ("mx.relay.example.evil.example", false), ("evil.example (mx.relay.example)", false),
        ("mx.relay.example/1", false), ("relay.example", false),
    ])
    func onlyTheOperatorsNameCounts(author: String, counts: Bool) { #expect(verifies("\(author); \(pass)") == counts) }

    @Test(
        arguments: [
            ([ours], true),
            ([ours, received, "Authentication-Results: dkim=none (not signed) header.d=none;\r\n"], true),
            ([ours, received, "Authentication-Results: other.example; dmarc=fail\r\n"], true),
            ([received], false), ([received, ours], false), ([ours, ours, received], false),
            ([ours, received, ours], false),
            ([ours, received, "authentication-results: (a) \"MX.relay.example\" (\r\n"], false),
            (["ARC-", ours, received], false), (["X-Note: a\r\n ", ours, received], false),
            (["X-Note: a\n", ours], false),
            ([ours, received, "From : eve@evil.example\r\n"], false), ([ours, "From: ann@good.example\r\n"], false),
        ] as [([String], Bool)])
    func theFieldMustBeAloneAndAboveTheOperatorsReceivedLine(top: [String], counts: Bool) {
        #expect(arrival(top.joined() + mail()).cover.verified == counts)
    }

    @Test(arguments: [
        ("\"eve@evil.example\" <Ann@Good.Example>", "Ann@Good.Example", true),
        ("\"ann@good.example\" <eve@evil.example>", "eve@evil.example", false),
        ("ann@good.example, bob@good.example", "", false), ("Group: ann@good.example;", "", false),
        ("good.example", "", false), ("ann@bücher.example", "ann@xn--bcher-kva.example", false),
        ("a\u{202E}nn@good.example", "", false),
    ])
    func theSenderIsTheOneAddressInFrom(from: String, sender: String, isVerified: Bool) {
        let cover = arrival(ours + mail(from: from)).cover
        #expect(cover.sender == sender)
        #expect(cover.verified == isVerified)
    }

    @Test func withoutAnAuthservIDNobodyIsVerified() {
        #expect(!arrival(ours + mail(), authservID: nil).cover.verified)
    }
}
