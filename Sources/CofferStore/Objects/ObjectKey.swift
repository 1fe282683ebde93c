import CofferCrypto

/// Where objects lie in any store.
extension ObjectRole {
    package var folder: String { rawValue + "s" }
}

extension ObjectName {
    package func key(as role: ObjectRole) -> String {
        let text = description
        return role == .pack ? "\(role.folder)/\(text.prefix(2))/\(text)" : "\(role.folder)/\(text)"
    }

    /// The suffix of a copy that is written beside a damaged one.
    package static func healingSuffix() -> String { ".\(Random.bytes(4).hex)" }
}

extension ListedObject {
    /// The object that this is a copy of. Nil for a stray file or an unfinished write.
    package var name: ObjectName? {
        key.hasSuffix(StagedFile.suffix) ? nil : ObjectName(file: FilePath(key).lastComponent)
    }
}

extension ObjectStore {
    /// Hands an object of a known size to `body` in parts. Returns false if it is absent or shorter.
    package func download(_ key: String, size: Int, _ body: ([UInt8]) throws -> Void) throws -> Bool {
        var offset = 0
        while offset < size {
            let range = (offset..<size).prefix(8 << 20)
            guard let part = try read(key, range: range), part.count == range.count else { return false }
            try body(part)
            offset += part.count
        }
        return true
    }
}
