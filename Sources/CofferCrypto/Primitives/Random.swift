import CSodium

enum Sodium {
    private static let isReady = sodium_init() >= 0

    static func start() { require(isReady, "start-up") }
}

/// The operating system's randomness.
package enum Random {
    package static func fill(_ buffer: UnsafeMutableRawBufferPointer) {
        Sodium.start()
        if let start = buffer.baseAddress { randombytes_buf(start, buffer.count) }
    }

    package static func bytes(_ count: Int) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        bytes.withUnsafeMutableBytes(fill)
        return bytes
    }
}

extension SecretKey {
    /// The ChaCha20 key stream under a zero nonce: bytes that look random, and that the key's holder can check.
    package func keyStream(count: Int) -> [UInt8] {
        Sodium.start()
        var stream = [UInt8](repeating: 0, count: count)
        let nonce = [UInt8](repeating: 0, count: 12)
        let status = bytes.withBytes { crypto_stream_chacha20_ietf(&stream, UInt64(count), nonce, $0.start) }
        require(status == 0, "ChaCha20")
        return stream
    }
}

extension UnsafeRawBufferPointer {
    /// A pointer for C, which wants a real address even for no bytes.
    var start: UnsafePointer<UInt8> {
        baseAddress?.assumingMemoryBound(to: UInt8.self) ?? ("" as StaticString).utf8Start
    }
}
