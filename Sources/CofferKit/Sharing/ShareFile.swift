import CofferCrypto
import CofferStore

/// An age file on a disk, with a header that is well formed.
package struct ShareFile {
    let path: FilePath
    private let age: AgeFile

    /// Otherwise it takes an identity.
    package var takesPassword: Bool { age.takesPassword }

    /// Nil if the path is not that of an age file.
    package init?(at path: FilePath, on disk: Disk) throws {
        guard try disk.status(of: path)?.kind == .file else { return nil }
        try self.init(disk.open(path))
    }

    init?(_ file: any ReadableFile) throws {
        let start = try file.bytes(AgeFile.sniffLength, at: 0)
        // Of a download that never began, only the name can tell.
        guard start.isEmpty ? file.path.description.hasSuffix(".age") : AgeFile.begins(start) else { return nil }
        path = file.path
        age = try explainingAge(in: path) { try AgeFile(AgeSource(file)) }
    }

    /// Verifies every chunk first, so that a damaged file is refused before any change.
    func open(with key: ShareKey, monitor: Monitor) throws -> any ReadableFile {
        try explainingAge(in: path) {
            let reader: AgeReader
            do {
                reader = try age.open(with: key.key)
            } catch AgeError.wrongKey {
                throw CofferError(.locked, mismatch(key.key))
            }
            var meter = ByteMeter(monitor: monitor, stage: "Checking", total: reader.size)
            try reader.read(0..<reader.size) { try meter.advance(by: $0.count) }
            return OpenAgeFile(path: path, reader: reader)
        }
    }

    private func mismatch(_ key: AgeFile.Key) -> String {
        switch (key, takesPassword) {
        case (.password, true): "the password does not open \(path). Check it with the sender."
        case (.password, false): "\(path) is sealed to age recipients, and no password opens it."
        case (.identities, true): "\(path) is sealed to a password, and no identity opens it."
        case (.identities, false): "\(path) is not sealed to any key in the identity file. Check which the sender used."
        }
    }
}

private func explainingAge<Value>(in path: FilePath, _ body: () throws -> Value) throws -> Value {
    do {
        return try body()
    } catch let error as AgeError {
        let problem =
            switch error {
            case .damagedHeader, .wrongKey: "has a header that is damaged or cut short"
            case .damagedPayload: "is damaged or cut short"
            case .damagedArmour: "has ASCII armour that is damaged or cut short"
            case .unknownVersion: "is in a later version of the age format than v1"
            case .oversizedHeader:
                "has a header of over \(AgeHeader.largestSize >> 10) KiB or \(AgeHeader.mostStanzas) recipients"
            case .excessiveWork: "asks for a scrypt work factor above \(AgePassword.largestWorkFactor)"
            }
        throw CofferError(
            error == .unknownVersion ? .newerFormat : .damaged,
            "\(path) \(problem). Nothing was imported. Ask the sender for it again.")
    }
}
