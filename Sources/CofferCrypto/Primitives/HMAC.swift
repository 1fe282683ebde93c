import COpenSSL

/// HMAC-SHA-256.
package enum HMAC {
    package static func tag(for message: [UInt8], under key: SecretKey) -> [UInt8] {
        var tag = [UInt8](repeating: 0, count: SHA256.size)
        message.withUnsafeBytes { message in tag.withUnsafeMutableBytes { compute(message, key.bytes, into: $0) } }
        return tag
    }

    /// Binds one secret to another: the result needs both.
    package static func bind(_ secret: SecretKey, under key: SecretKey) -> SecretKey {
        SecretKey { output in secret.bytes.withBytes { compute($0, key.bytes, into: output) } }
    }

    /// A tag that is itself a key, under a secret of any length, as in the chain that signs a request to S3.
    package static func key(for message: [UInt8], under secret: SecretBytes) -> SecretKey {
        SecretKey { output in message.withUnsafeBytes { compute($0, secret, into: output) } }
    }

    private static func compute(
        _ message: UnsafeRawBufferPointer, _ key: SecretBytes, into output: UnsafeMutableRawBufferPointer
    ) {
        let result = key.withBytes { key in
            EVP_Q_mac(
                nil, "HMAC", nil, "SHA256", nil, key.start, key.count, message.start, message.count,
                output.baseAddress?.assumingMemoryBound(to: UInt8.self), output.count, nil)
        }
        require(result != nil, "HMAC")
    }
}
