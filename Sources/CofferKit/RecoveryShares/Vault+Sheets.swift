import CofferStore

/// Writing the sheets of a set of shares, which are of no use unless all are there.
extension Vault {
    /// Throws if a path is taken, or is inside the vault.
    package func requireRoom(forSheetsAt paths: [FilePath]) throws {
        try paths.forEach(requireFree)
    }

    /// Writes all the files as `writeExported` does, or none.
    package func writeSheets(_ sheets: [(path: FilePath, bytes: [UInt8])]) throws {
        try requireRoom(forSheetsAt: sheets.map(\.path))
        for (index, sheet) in sheets.enumerated() {
            do {
                try writeExported(sheet.bytes, to: sheet.path)
            } catch {
                let left = sheets[...index].filter { !withdraw($0.bytes, at: $0.path) }.map(\.path.description)
                guard !left.isEmpty else { throw error }
                throw CofferError(.failed, "\(error)\nDelete what was written: \(left.joined(separator: ", ")).")
            }
        }
    }

    /// Whether the sheet is gone. A write can fail after its file is in place, or because another file is.
    private func withdraw(_ bytes: [UInt8], at path: FilePath) -> Bool {
        do {
            guard try disk.status(of: path, followingLinks: false)?.size == bytes.count else { return true }
            if try disk.contents(of: path, limit: bytes.count) == bytes { try disk.remove(path) }
            return true
        } catch {
            return false
        }
    }
}
