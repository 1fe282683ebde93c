import Foundation

/// SeaweedFS with authentication on. One is started on first use, and serves the whole test process.
package enum S3Server {
    /// For `.enabled(if:)`. It is always true in CI, where a missing server must fail.
    package static let isExpected = program != nil || ProcessInfo.processInfo.environment["CI"] == "true"

    private static let (keyID, secret) = ("COFFERTESTKEY", "test/secret+of=forty/characters/12345678")
    private static let program = ServerProcess.find(
        "weed", alsoIn: [URL(fileURLWithPath: #filePath + "/../../../../.build/tools/seaweedfs/bin").standardized.path])
    private static let server = Result { try ServerProcess.start(ports: 8, plan) }

    /// A new prefix in one shared bucket, since each bucket that is written to costs the server several volumes.
    package static func fresh() throws -> TestRemote {
        let (port, name) = (try server.get().port, UUID().uuidString.lowercased())
        let endpoint = "?endpoint=http://127.0.0.1:\(port)"
        let file = { "[default]\naws_access_key_id = \(keyID)\naws_secret_access_key = \($0 as String)\n" }
        return TestRemote(
            location: "s3://coffer/\(name)\(endpoint)", credentials: file(secret), wrongCredentials: file("wrong"),
            secret: secret, absentLocation: "s3://\(name)/space\(endpoint)", port: port)
    }

    private static func plan(in folder: Scratch, ports: [Int]) throws -> ServerProcess.Plan {
        guard let program else {
            throw ServerProcess.Failure(description: "SeaweedFS is missing: run scripts/install-seaweedfs.sh")
        }
        let identities = """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "\(keyID)", "secretKey": "\(secret)"}]}]}
            """
        var plan = ServerProcess.Plan(arguments: [
            program, "server", "-dir=\(folder.path)", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
            "-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.minFreeSpace=0", "-s3",
            "-s3.config=\(try folder.write("s3.json", identities))", "-s3.port.iceberg=0",
            "-s3.localSocket=\(folder["s3.sock"])", "-filer.localSocket=\(folder["filer.sock"])",
        ])
        for (index, part) in ["s3", "master", "volume", "filer"].enumerated() {
            plan.arguments += ["-\(part).port=\(ports[2 * index])", "-\(part).port.grpc=\(ports[2 * index + 1])"]
            plan.litter.append("/tmp/seaweedfs-\(part)-grpc-\(ports[2 * index + 1]).sock")
        }
        return plan
    }
}
