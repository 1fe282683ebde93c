import CSodium

extension SecretKey {
    /// SipHash-2-4 under the key's first half: a quick 8-byte tag, for checks that a forger cannot try offline.
    package func shortTag(for message: [UInt8]) -> [UInt8] {
        var tag = [UInt8](repeating: 0, count: 8)
        require(bytes.withBytes { crypto_shorthash(&tag, message, UInt64(message.count), $0.start) } == 0, "SipHash")
        return tag
    }
}
