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

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("slot record", under: keys.root, in: vault)
    }

    var names: [ObjectName] { files.map(\.name) + leftovers }

    func encode(to writer: inout ByteWriter) {
        writer.list(files) { $0.raw($1.name.bytes + $1.digest) }
        writer.list(leftovers) { $0.raw($1.bytes) }
    }

    /// Writes new files in place of those at the same positions, and deletes the others that it knows of. Whichever
    /// step a crash falls on, the old or the new passphrase opens the space, and the record names every file.
    mutating func replace(with new: [(name: ObjectName, sealed: [UInt8])], for keys: SpaceKeys, in vault: Vault) throws
    {
        let record = Self.file(for: keys, in: vault)
        leftovers += new.map(\.name)
        try record.write(record.seal(encode))
        // The slot is first in the list and written last, so that it never leads to a record that is not there yet.
        for (name, sealed) in new.reversed() {
            try StagedFile.write(sealed, to: vault.localPath(name), replacing: true, on: vault.disk)
        }
        let known = names
        files = new.map { File(name: $0.name, digest: SHA256.hash($0.sealed)) } + files.dropFirst(new.count)
        leftovers = known.filter { name in !files.contains { $0.name == name } }
        try record.write(record.seal(encode))
        guard !leftovers.isEmpty else { return }
        for name in leftovers { try vault.disk.remove(vault.localPath(name)) }
        leftovers = []
        try record.write(record.seal(encode))  // Its flush of the folder also makes the removals durable.
    }
}

extension SlotRecord {
    init(from reader: inout ByteReader) throws {
        files = try reader.list { File(name: try ObjectName(from: &$0), digest: Array(try $0.raw(SHA256.size))) }
        leftovers = try reader.list { try ObjectName(from: &$0) }
    }
}
