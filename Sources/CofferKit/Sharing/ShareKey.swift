import CofferCrypto

/// What opens a share. It cannot be printed or read back.
public struct ShareKey: Sendable {
    let key: AgeFile.Key

    init(key: AgeFile.Key) { self.key = key }

    /// For a share that is sealed to a password.
    public init(password: [UInt8]) { key = .password(AgePassword(password)) }

    /// Takes the bytes of a file as `age-keygen` writes it. X25519 keys are used, and all other lines passed over.
    public init(identityFile: [UInt8]) throws {
        let identities = keyLines(in: identityFile).compactMap(AgeIdentity.init(parsing:))
        guard !identities.isEmpty else {
            throw CofferError(
                .invalid,
                AgeFile.begins(identityFile)
                    ? "the identity file is itself encrypted. Give it as <(age -d FILE)."
                    : "the identity file has no age X25519 key: a whole line that begins with AGE-SECRET-KEY-1.")
        }
        key = .identities(identities)
    }
}

/// The lines of a file of age keys, without comments, empty lines and the white space around them.
package func keyLines(in file: [UInt8]) -> [ArraySlice<UInt8>] {
    file.split(separator: UInt8(ascii: "\n")).compactMap { line in
        guard let first = line.firstIndex(where: { $0 > 0x20 }), let last = line.lastIndex(where: { $0 > 0x20 }),
            line[first] != UInt8(ascii: "#")
        else { return nil }
        return line[first...last]
    }
}
