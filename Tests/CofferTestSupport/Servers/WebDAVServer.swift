import Foundation

/// `rclone serve webdav` with a password. One is started on first use, and serves the whole test process.
package enum WebDAVServer {
    private static let (user, password) = ("ada@example.org", "pä ss:w=rd#1")
    private static let plain = Result { try ServerProcess.start(ports: 1) { try plan(in: $0, port: $1[0]) } }
    private static let secure = Result {
        try ServerProcess.start(ports: 1) { folder, ports in
            try makeCertificate(in: folder)
            var plan = try plan(in: folder, port: ports[0])
            plan.arguments += ["--cert", folder["certificate.pem"], "--key", folder["key.pem"]]
            return plan
        }
    }

    package static func fresh() throws -> TestRemote { remote(scheme: "http", port: try plain.get().port) }

    /// On a second server, over TLS with a self-signed certificate for 127.0.0.1, whose path is returned too.
    package static func freshOverTLS() throws -> (remote: TestRemote, certificate: String) {
        let server = try secure.get()
        return (remote(scheme: "https", port: server.port), server.folder["certificate.pem"])
    }

    private static func remote(scheme: String, port: Int) -> TestRemote {
        let location = "\(scheme)://127.0.0.1:\(port)/dav/\(UUID().uuidString.lowercased())"
        return TestRemote(
            location: location, credentials: "user=\(user)\npassword=\(password)\n",
            wrongCredentials: "user=\(user)\npassword=wrong\n", secret: password, absentLocation: location + "-absent",
            port: port)
    }

    private static func plan(in folder: Scratch, port: Int) throws -> ServerProcess.Plan {
        guard let program = ServerProcess.find("rclone") else {
            throw ServerProcess.Failure(description: "rclone is missing: run scripts/install-packages.sh test")
        }
        try FileManager.default.createDirectory(atPath: folder["files"], withIntermediateDirectories: false)
        return ServerProcess.Plan(arguments: [
            program, "serve", "webdav", folder["files"], "--addr", "127.0.0.1:\(port)", "--baseurl", "/dav",
            "--user", user, "--pass", password,
        ])
    }

    private static func makeCertificate(in folder: Scratch) throws {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: ServerProcess.find("openssl") ?? "/usr/bin/openssl")
        process.arguments = [
            "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-subj", "/CN=test",
            "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder["key.pem"], "-out", folder["certificate.pem"],
        ]
        process.standardError = FileHandle.nullDevice
        try process.run()
        process.waitUntilExit()
    }
}
