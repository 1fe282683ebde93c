/// One whole AES-256-GCM message, as other programs' files hold them.
package struct GCMMessage {
    package let nonce: [UInt8]
    package let ciphertext: [UInt8]
    package let tag: [UInt8]

    /// Nil if a part has the wrong size. `sealed` is the ciphertext followed by the tag.
    package init?(nonce: some Collection<UInt8>, sealed: some Collection<UInt8>) {
        guard nonce.count == AESGCM.nonceSize, (AESGCM.tagSize...Int(Int32.max)).contains(sealed.count) else {
            return nil
        }
        self.nonce = Array(nonce)
        (ciphertext, tag) = (Array(sealed.dropLast(AESGCM.tagSize)), Array(sealed.suffix(AESGCM.tagSize)))
    }

    /// Takes the nonce, the ciphertext and the tag end to end.
    package init?(combined bytes: some Collection<UInt8>) {
        self.init(nonce: bytes.prefix(AESGCM.nonceSize), sealed: bytes.dropFirst(AESGCM.nonceSize))
    }

    /// Seals less than 2 GiB under a random nonce.
    package init(sealing plain: [UInt8], under key: SecretKey) {
        let nonce = Random.bytes(AESGCM.nonceSize)
        var ciphertext = [UInt8](repeating: 0, count: plain.count)
        var tag = [UInt8](repeating: 0, count: AESGCM.tagSize)
        plain.withUnsafeBytes { AESGCM(key: key).seal($0, nonce: nonce, into: &ciphertext, tag: &tag) }
        (self.nonce, self.ciphertext, self.tag) = (nonce, ciphertext, tag)
    }

    /// Nil unless the message is authentic.
    package func open(under key: SecretKey, associated: [UInt8] = []) -> [UInt8]? {
        var plain = [UInt8](repeating: 0, count: ciphertext.count)
        let opened: Void? = try? ciphertext.withUnsafeBytes {
            try AESGCM(key: key).open($0, nonce: nonce, tag: tag, associated: associated, into: &plain)
        }
        return opened == nil ? nil : plain
    }
}
