/// An age file whose header has been parsed and bounded, and that is still closed.
package struct AgeFile {
    /// What is tried on a file.
    package enum Key: Sendable {
        case password(AgePassword)
        case identities([AgeIdentity])
    }

    /// How many of a file's first bytes `begins` wants.
    package static let sniffLength = AgeArmour.margin

    /// Otherwise the file is sealed to recipients.
    package let takesPassword: Bool
    private let source: AgeSource
    private let header: AgeHeader

    /// Whether a file that starts so is meant as an age file, even one that is cut or altered in its first line.
    package static func begins(_ start: [UInt8]) -> Bool {
        AgeArmour.begins(start) || !start.isEmpty && zip(start, AgeHeader.intro).allSatisfy(==)
            || start.dropFirst(AgeHeader.intro.count + 2).starts(with: "\n-> ".utf8)
    }

    /// Takes the binary form, or the armoured one.
    package init(_ stored: AgeSource) throws {
        source = try AgeArmour(stored)?.decoded ?? stored
        header = try AgeHeader(parsing: source.read(AgeHeader.largestSize, at: 0))
        takesPassword = header.stanzas.contains { $0.type == AgePassword.stanzaType }
        guard takesPassword else { return }
        // Whoever could open another stanza could forge a file that the password seems to vouch for.
        guard header.stanzas.count == 1 else { throw AgeError.damagedHeader }
        _ = try AgePassword.parameters(of: header.stanzas[0])
    }

    package func open(with key: Key) throws -> AgeReader {
        guard let fileKey = try unwrap(with: key) else { throw AgeError.wrongKey }
        try header.verify(fileKey: fileKey)
        return try AgeReader(source, payloadAt: header.bytes.count, fileKey: fileKey)
    }

    private func unwrap(with key: Key) throws -> AgeFileKey? {
        for stanza in header.stanzas {
            switch key {
            case .password(let password):
                if let fileKey = try password.unwrap(stanza) { return fileKey }
            case .identities(let identities):
                for identity in identities {
                    if let fileKey = try identity.unwrap(stanza) { return fileKey }
                }
            }
        }
        return nil
    }
}
