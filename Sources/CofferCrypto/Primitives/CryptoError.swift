package enum CryptoError: Error, Equatable {
    /// The bytes were altered, cut or moved, or the key is another one.
    case notAuthentic
    /// Argon2id could not get its memory.
    case outOfMemory
}

/// Stops on a library failure that no input can cause, such as a broken OpenSSL installation.
func require(_ succeeded: Bool, _ operation: StaticString) {
    if !succeeded { fatalError("the cryptographic library failed at \(operation)") }
}
