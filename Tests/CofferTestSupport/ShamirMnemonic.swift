import CofferStore
import Foundation

/// The reference for SLIP-39, which `make test` installs.
package enum ShamirMnemonic {
    private static let root = URL(fileURLWithPath: #filePath + "/../../..").standardized.path
    private static let python = "\(root)/.build/tools/shamir-mnemonic/bin/python"

    /// In CI its absence is a failure, and no reason to skip.
    package static let isExpected =
        FileManager.default.isExecutableFile(atPath: python) || ProcessInfo.processInfo.environment["CI"] == "true"

    /// The shares of all the groups, in order.
    package static func split(
        _ secret: [UInt8], groups: [(threshold: Int, count: Int)], needing groupThreshold: Int = 1,
        passphrase: String = "", isExtendable: Bool = true, seed: Int = 1
    ) throws -> [String] {
        let settings = ["\(seed)", "\(isExtendable)", passphrase, "\(groupThreshold)"]
        return try run(["split"] + settings + groups.map { "\($0)/\($1)" }, input: secret.hex)
    }

    /// It takes exactly as many shares as are needed.
    package static func combine(_ shares: [String]) throws -> [UInt8]? {
        try run(["combine"], input: shares.joined(separator: "\n")).first.flatMap { [UInt8](hex: $0.utf8) }
    }

    private static func run(_ arguments: [String], input: String) throws -> [String] {
        let output = try Peer.run([python, "\(root)/Tests/Fixtures/shares.py"] + arguments, input: Array(input.utf8))
        return String(decoding: output, as: UTF8.self).split(separator: "\n").map(String.init)
    }
}
