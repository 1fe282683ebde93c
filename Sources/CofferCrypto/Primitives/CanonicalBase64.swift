import CSodium

/// Base64 (RFC 4648) in which bytes have exactly one spelling: no white space, and no spare bits set.
enum CanonicalBase64 {
    /// Without padding.
    static func encode(_ bytes: [UInt8]) -> [UInt8] {
        let variant = sodium_base64_VARIANT_ORIGINAL_NO_PADDING
        var text = [CChar](repeating: 0, count: sodium_base64_encoded_len(bytes.count, variant))
        sodium_bin2base64(&text, text.count, bytes, bytes.count, variant)
        return text.dropLast().map(UInt8.init(truncatingIfNeeded:))
    }

    static func decode(_ text: [UInt8], padded: Bool = false) -> [UInt8]? {
        // Some releases of libsodium read any byte above 127 as a slash.
        guard String(validating: text, as: Unicode.ASCII.self) != nil else { return nil }
        var (bytes, count) = ([UInt8](repeating: 0, count: text.count), 0)
        let status = text.withUnsafeBytes { text in
            sodium_base642bin(
                &bytes, text.count, UnsafeRawPointer(text.start).assumingMemoryBound(to: CChar.self), text.count, nil,
                &count, nil, padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_ORIGINAL_NO_PADDING)
        }
        return status == 0 ? Array(bytes[..<count]) : nil
    }
}
