/// Why an age file does not open.
package enum AgeError: Error, Equatable {
    /// The header is cut, breaks the grammar, or fails its MAC.
    case damagedHeader
    /// The header has more bytes or stanzas than `AgeHeader` takes.
    case oversizedHeader
    /// A chunk was altered, moved or removed, or bytes follow the last one.
    case damagedPayload
    case damagedArmour
    case unknownVersion
    /// The file asks for more of scrypt than `AgePassword.largestWorkFactor`.
    case excessiveWork
    /// No stanza opens. A stanza that was altered looks just the same.
    case wrongKey
}
