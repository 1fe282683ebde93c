import CSodium

/// libsodium's secretstream (XChaCha20-Poly1305), for reading what other programs wrote.
package enum SecretStream {
    package static let headerSize = 24
    package static let overhead = 17

    /// The first message of a stream, or nil unless it is authentic. Its tag need not say that it is the last.
    package static func open(_ message: [UInt8], header: [UInt8], under key: SecretKey) -> [UInt8]? {
        guard header.count == headerSize, message.count >= overhead else { return nil }
        Sodium.start()
        var state = crypto_secretstream_xchacha20poly1305_state()
        defer { sodium_memzero(&state, MemoryLayout<crypto_secretstream_xchacha20poly1305_state>.size) }
        var plain = [UInt8](repeating: 0, count: message.count - overhead)
        guard key.bytes.withBytes({ crypto_secretstream_xchacha20poly1305_init_pull(&state, header, $0.start) }) == 0,
            crypto_secretstream_xchacha20poly1305_pull(&state, &plain, nil, nil, message, UInt64(message.count), nil, 0)
                == 0
        else { return nil }
        return plain
    }
}
