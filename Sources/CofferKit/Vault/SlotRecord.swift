import CofferCrypto
import CofferStore

/// Names the files through which a passphrase reaches one space. With it, the space key alone can verify and retire
/// them, though it cannot open them.
struct SlotRecord {
    struct File: Equatable {
        let name: ObjectName
        let digest: [UInt8]
    }

    /// The passphrase's slot, the second slot and the phrase record. It is empty until the first are written.
    var files: [File] = []
    /// Files that a change which was cut short may have left. They are deleted by the next change.
    var leftovers: [ObjectName] = []
    /// Whether this is the space that is known to exist, which alone has the index on the disk and the drop key.
    var isFirst: Bool
    /// The gate's round in which the phrase last set the passphrase.
    var recoveredIn: Identifier<Tries>?
    /// The slot of a duress passphrase under a new device secret, until the space has become the first.
    var takeover: ObjectName?

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("slot record", under: keys.root, in: vault)
    }

    /// Nil if it is damaged or missing.
    static func read(for keys: SpaceKeys, in vault: Vault) throws -> SlotRecord? {
        try file(for: keys, in: vault).read(SlotRecord.init).value
    }

    func write(for keys: SpaceKeys, in vault: Vault) throws {
        let file = Self.file(for: keys, in: vault)
        try file.write(file.seal(encode))
    }

    var names: [ObjectName] { files.map(\.name) + leftovers }

    func encode(to writer: inout ByteWriter) {
        writer.list(files) { $0.raw($1.name.bytes + $1.digest) }
        writer.list(leftovers) { $0.raw($1.bytes) }
        writer.byte(isFirst ? 1 : 0)
        writer.ids(recoveredIn.map { [$0] } ?? [])
        writer.list(takeover.map { [$0] } ?? []) { $0.raw($1.bytes) }
    }

    /// Writes new files in place of those at the same positions, and deletes the others that it knows of. Whichever
    /// step a crash falls on, the old or the new passphrase opens the space, and the record names every file.
    mutating func replace(with new: [(name: ObjectName, sealed: [UInt8])], for keys: SpaceKeys, in vault: Vault) throws
    {
        leftovers += new.map(\.name)
        try write(for: keys, in: vault)
        // The slot is first in the list and written last, so that it never leads to a record that is not there yet.
        for (name, sealed) in new.reversed() {
            try StagedFile.write(sealed, to: vault.localPath(name), replacing: true, on: vault.disk)
        }
        let known = names
        files = new.map { File(name: $0.name, digest: SHA256.hash($0.sealed)) } + files.dropFirst(new.count)
        leftovers = known.filter { name in !files.contains { $0.name == name } }
        try write(for: keys, in: vault)
        guard !leftovers.isEmpty else { return }
        for name in leftovers { try vault.disk.remove(vault.localPath(name)) }
        leftovers = []
        try write(for: keys, in: vault)  // Its flush of the folder also makes the removals durable.
    }
}

extension SlotRecord {
    init(from reader: inout ByteReader) throws {
        files = try reader.list { File(name: try ObjectName(from: &$0), digest: Array(try $0.raw(SHA256.size))) }
        leftovers = try reader.list { try ObjectName(from: &$0) }
        isFirst = try reader.flag()
        recoveredIn = try (reader.ids() as Set<Identifier<Tries>>).first
        takeover = try reader.list(ObjectName.init).first
    }
}
