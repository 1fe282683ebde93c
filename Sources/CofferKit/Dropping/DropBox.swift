import CofferCrypto
import CofferStore

/// The vault's folder of files that were sealed to its drop key while it was locked, and the public half of that key.
struct DropBox {
    /// What Coffer puts beside a file, in a tar. Whoever has the public key can write one, so none of it is trusted.
    struct Slip: Codable {
        static let name = "coffer-drop.json"

        let name: String
        var folder: String?
        var tags: [String]?
        /// Tells a watched file that was taken before.
        var origin: String?
    }

    let vault: Vault

    var folder: FilePath { vault.root / "drop" }
    var keyPath: FilePath { vault.root / "drop.pub" }

    static func identity(of keys: SpaceKeys) -> AgeIdentity { AgeIdentity(keys.dropSecret) }

    /// Nil if the file is missing or holds no key.
    func recipient() throws -> AgeRecipient? {
        let bytes = try ignoringDamage { try vault.disk.contents(of: keyPath, limit: 4096) } ?? []
        return bytes.last == 0x0a ? AgeRecipient(String(decoding: bytes.dropLast(), as: UTF8.self)) : nil
    }

    /// Does nothing for a hidden space, of which a public key would tell. The caller holds the vault's lock.
    func publishKey(of keys: SpaceKeys) throws {
        if try vault.isFirst(keys) { try writeKey(of: keys) }
    }

    /// For the way into a space: a full disk must not keep it shut, nor leave another key in use. A later unlock writes
    /// the key that is then missing.
    func publishKeyOrNone(of keys: SpaceKeys) throws {
        guard try vault.isFirst(keys) else { return }
        do {
            try writeKey(of: keys)
        } catch is SystemError {
            guard try recipient() != Self.identity(of: keys).recipient else { return }
            try vault.disk.remove(keyPath)
            try vault.disk.flushFolder(vault.root)
        }
    }

    private func writeKey(of keys: SpaceKeys) throws {
        try vault.disk.makeFolder(folder)
        try StagedFile.write(
            Array("\(Self.identity(of: keys).recipient.text)\n".utf8), to: keyPath, replacing: true, on: vault.disk)
    }

    /// The files that wait, without those that are still being written or copied.
    func waiting() throws -> [FilePath] {
        try vault.disk.list(folder).filter {
            !$0.description.hasPrefix(".") && !$0.description.hasSuffix(StagedFile.suffix)
        }.map { folder / $0 }
    }

    func drop(_ path: FilePath, with slip: Slip, to recipient: AgeRecipient, monitor: Monitor) throws {
        try drop(with: slip, to: recipient, monitor: monitor) { try vault.disk.open(path) }
    }

    func drop(
        with slip: Slip, to recipient: AgeRecipient, monitor: Monitor, opening open: () throws -> any ReadableFile
    ) throws {
        do {
            let source = try SourceFile(opening: open)
            try vault.disk.makeFolder(folder)
            let file = try StagedFile(folder / "\(Random.bytes(16).hex).age", on: vault.disk)
            let age = try AgeWriter(to: .recipients([recipient])) { try $0.withUnsafeBytes(file.append) }
            var size = 0
            let tar = TarWriter { bytes in
                size += bytes.count
                try age.append(bytes)
            }
            let json = try Manifest.encode(slip)
            _ = try tar.add(Slip.name, size: json.count, modified: 0) { try json.withUnsafeBytes($0) }
            _ = try tar.add("file", size: source.size, modified: source.status.modified / 1_000_000_000) { append in
                for offset in stride(from: 0, to: source.size, by: 1 << 20) {
                    try monitor.checkCancellation()
                    try source.read(min(1 << 20, source.size - offset), at: offset).withUnsafeBytes(append)
                }
            }
            try source.requireUnchanged()
            try tar.finish()
            // A tar may end in any number of zeros, which hide its exact size.
            for offset in stride(from: size, to: Padding.paddedSize(size), by: 1 << 20) {
                try [UInt8](repeating: 0, count: min(1 << 20, Padding.paddedSize(size) - offset)).withUnsafeBytes(
                    age.append)
            }
            try age.finish()
            try file.flush()
            try file.place()
            try vault.disk.flushFolder(folder)
        } catch let failure as SourceFile.Failure {
            throw failure.cause
        }
    }
}
