import COpenSSL

/// HKDF-SHA-256 (RFC 5869), extract and expand.
enum HKDF {
    // Fetched once and never changed; OpenSSL lets threads share it.
    nonisolated(unsafe) private static let algorithm = EVP_KDF_fetch(nil, "HKDF", nil)

    static func derive(
        from material: SecretBytes, salt: [UInt8], info: [UInt8], into output: UnsafeMutableRawBufferPointer
    ) {
        let state = EVP_KDF_CTX_new(algorithm)
        defer { EVP_KDF_CTX_free(state) }
        let status = material.withBytes { material in
            salt.withUnsafeBytes { salt in
                info.withUnsafeBytes { info in
                    let parameters = [
                        OSSL_PARAM_construct_utf8_string(text("digest"), text("SHA256"), 0),
                        parameter("key", material), parameter("salt", salt), parameter("info", info),
                        OSSL_PARAM_construct_end(),
                    ]
                    let start = output.baseAddress?.assumingMemoryBound(to: UInt8.self)
                    return EVP_KDF_derive(state, start, output.count, parameters)
                }
            }
        }
        require(status == 1, "HKDF")
    }

    private static func parameter(_ name: StaticString, _ bytes: UnsafeRawBufferPointer) -> OSSL_PARAM {
        OSSL_PARAM_construct_octet_string(text(name), UnsafeMutableRawPointer(mutating: bytes.start), bytes.count)
    }

    /// OpenSSL keeps the pointer until the call, and only reads through it.
    private static func text(_ literal: StaticString) -> UnsafeMutablePointer<CChar> {
        UnsafeMutableRawPointer(mutating: literal.utf8Start).assumingMemoryBound(to: CChar.self)
    }
}
