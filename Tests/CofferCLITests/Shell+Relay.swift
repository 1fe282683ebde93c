import CofferTestSupport
import Foundation
import Testing

extension Shell {
    /// As `devices`, with `a` on a relay, whose address is in the file `url`. `post ADDRESS < MESSAGE` delivers mail.
    static func devices(on relay: RelayServer, invite: String? = nil, options: String = "") throws -> Shell {
        let shell = try devices()
        try shell.scratch.write("url", relay.url)
        try shell.scratch.write("invite", (invite ?? relay.invite()) + "\r\n")
        try shell.scratch.write(
            "bin/post",
            """
            #!/usr/bin/python3
            import re, smtplib, sys
            with smtplib.LMTP("127.0.0.1", \(relay.lmtpPort)) as server:
                server.sendmail("bounce@sender.example", sys.argv[1], re.sub(rb"\\r?\\n", b"\\r\\n", sys.stdin.buffer.read()))
            """)
        try shell.run("chmod +x bin/post && a remote add relay $(cat url) --invite-file invite \(options) && a sync")
        return shell
    }

    /// Writes a message to a file. The operator's server vouches for it if `isVerified`.
    func writeMail(_ name: String, from sender: String, isVerified: Bool = false, attaching files: [String] = []) throws
    {
        let domain = sender.split(separator: "@").last ?? ""
        let parts = files.map {
            "--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=\($0)\n\nbytes\n"
        }
        try scratch.write(
            name,
            """
            Authentication-Results: mx.relay.example; dmarc=\(isVerified ? "pass" : "fail") header.from=\(domain)
            Received: from out by mx.relay.example; Mon, 1 Jan 2024 10:00:00 +0000
            From: Someone <\(sender)>
            Subject: \(name)
            MIME-Version: 1.0
            Content-Type: multipart/mixed; boundary=b

            --b
            Content-Type: text/plain

            greetings from zanzibar
            \(parts.joined())--b--

            """)
    }
}
