@testable import CofferRelayMail

/// A message's header, with its Authentication-Results.
enum ResultsTarget: FuzzTarget {
    static let name = "results"
    static let sources = ["CofferRelayMail/Verifying"]
    static let longest = 1024

    static func madeSeeds() -> [[UInt8]] {
        [
            "mx.example.org 1; dmarc=pass (p=none (nested \\) \"a\")) header.from=example.com",
            "\"mx.example.org\";\r\n\tdkim/1=pass reason=\"good \\\" one\" header.d=example.com header.i=@example.com header.b=a/b+=",
            "MX.example.org; spf=pass smtp.mailfrom=\"a b\"@example.com; spf=none smtp.helo=example.net; dkim=fail header.d=a",
        ].map { Array("Authentication-Results: \($0)\r\nReceived: by mx\r\nFrom: a@example.com\r\n\r\n".utf8) }
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        let isVouchedFor = vouches(input)
        if isVouchedFor {
            let text = input.map { $0.lowercased }.filter { $0 != UInt8(ascii: "\\") }
            try check(
                ["mx.example.org", "example.com", "pass"].allSatisfy(text.holds), "only our server's pass counts")
            try check(!vouches(input, for: "a@forged.example.com") || text.holds("forged"), "a pass is for one domain")
        }
        // Whatever the sender writes lies below the server's own lines.
        for ours in ["", "Authentication-Results: mx.example.org; dmarc=fail header.from=example.com\r\n"] {
            try check(!vouches(Array("\(ours)Received: by mx\r\n".utf8) + input), "a sender cannot vouch for itself")
        }
        return isVouchedFor
    }

    private static func vouches(_ message: [UInt8], for sender: String = "a@example.com") -> Bool {
        message.withUnsafeBytes { Verification.vouches(for: sender, in: $0, authservID: "mx.example.org") }
    }
}
