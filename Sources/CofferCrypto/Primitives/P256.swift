import COpenSSL

/// ECDSA on NIST P-256 with SHA-256, which is what every TPM offers.
///
/// A public key is a DER SubjectPublicKeyInfo (RFC 5480) with an uncompressed point, and has no other spelling. A
/// signature is DER too. Anyone can turn one into a second valid one, so signatures do not identify anything.
package enum P256 {
    private static let numberSize = 32
    /// Everything before the point's coordinates.
    private static let publicKeyPrefix: [UInt8] = [
        0x30, 0x59, 0x30, 0x13, 0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01, 0x06, 0x08, 0x2a, 0x86, 0x48,
        0xce, 0x3d, 0x03, 0x01, 0x07, 0x03, 0x42, 0x00, 0x04,
    ]

    /// Signs with the key that the seed stands for, which is the same each time.
    package static func sign(_ message: [UInt8], seed: SecretKey) -> (publicKey: [UInt8], signature: [UInt8]) {
        let (curve, scalar) = (EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), BN_secure_new())
        defer {
            EC_GROUP_free(curve)
            BN_clear_free(scalar)
        }
        require(curve != nil && scalar != nil, "P-256")
        derive(scalar, from: seed, below: EC_GROUP_get0_order(curve))

        let (key, state) = (privateKey(scalar), EVP_MD_CTX_new())
        defer {
            EVP_MD_CTX_free(state)
            EVP_PKEY_free(key)
        }
        var count = Int(EVP_PKEY_get_size(key))
        var signature = [UInt8](repeating: 0, count: count)
        require(
            state != nil && EVP_DigestSignInit_ex(state, nil, "SHA256", nil, nil, key, nil) == 1
                && EVP_DigestSign(state, &signature, &count, message, message.count) == 1, "P-256")
        return (publicKey(of: scalar, on: curve), Array(signature[..<count]))
    }

    /// False too for bytes that are no signature, or no P-256 key.
    package static func verify(_ signature: [UInt8], of message: [UInt8], by publicKey: [UInt8]) -> Bool {
        guard publicKey.count == publicKeyPrefix.count + 2 * numberSize, publicKey.starts(with: publicKeyPrefix)
        else { return false }
        // Decoding refuses a point that is not on the curve.
        let key = publicKey.withUnsafeBufferPointer { bytes in
            var start = bytes.baseAddress
            return d2i_PUBKEY(nil, &start, bytes.count)
        }
        let state = EVP_MD_CTX_new()
        defer {
            EVP_MD_CTX_free(state)
            EVP_PKEY_free(key)
            ERR_clear_error()
        }
        return key != nil && state != nil && EVP_DigestVerifyInit_ex(state, nil, "SHA256", nil, nil, key, nil) == 1
            && EVP_DigestVerify(state, signature, signature.count, message, message.count) == 1
    }

    /// The text form of RFC 7468, with a final line feed.
    package static func pem(of publicKey: [UInt8]) -> String {
        var text = CanonicalBase64.encode(publicKey)
        while text.count % 4 != 0 { text.append(UInt8(ascii: "=")) }
        let lines = stride(from: 0, to: text.count, by: 64).map {
            String(decoding: text[$0...].prefix(64), as: UTF8.self) + "\n"
        }
        return "-----BEGIN PUBLIC KEY-----\n\(lines.joined())-----END PUBLIC KEY-----\n"
    }

    /// Encodes a point from its big-endian coordinates, of at most 32 bytes each.
    package static func publicKey(x: [UInt8], y: [UInt8]) -> [UInt8] {
        publicKeyPrefix + [x, y].flatMap { ([UInt8](repeating: 0, count: numberSize) + $0).suffix(numberSize) }
    }

    /// Encodes a signature from its big-endian numbers, of at most 32 bytes each.
    package static func signature(r: [UInt8], s: [UInt8]) -> [UInt8] {
        let integers = [r, s].flatMap { number -> [UInt8] in
            let digits = number.suffix(numberSize).drop { $0 == 0 }
            let signed = (digits.first ?? 0x80 < 0x80 ? [] : [0]) + Array(digits)
            return [0x02, UInt8(signed.count)] + signed
        }
        return [0x30, UInt8(integers.count)] + integers
    }

    /// Takes the first candidate that is in range, which has no bias. About one in four billion is not.
    private static func derive(_ scalar: OpaquePointer?, from seed: SecretKey, below order: OpaquePointer?) {
        var candidate = seed
        repeat {
            candidate = candidate.derived(for: Context("p-256 key"))
            require(candidate.bytes.withBytes { BN_bin2bn($0.start, Int32($0.count), scalar) } != nil, "P-256")
        } while BN_is_zero(scalar) == 1 || BN_cmp(scalar, order) >= 0
        BN_set_flags(scalar, BN_FLG_CONSTTIME)
    }

    private static func publicKey(of scalar: OpaquePointer?, on curve: OpaquePointer?) -> [UInt8] {
        let point = EC_POINT_new(curve)
        defer { EC_POINT_free(point) }
        let size = 1 + 2 * numberSize
        var bytes = [UInt8](repeating: 0, count: size)
        require(
            point != nil && EC_POINT_mul(curve, point, scalar, nil, nil, nil) == 1
                && EC_POINT_point2oct(curve, point, POINT_CONVERSION_UNCOMPRESSED, &bytes, size, nil) == size, "P-256")
        return publicKeyPrefix + bytes.dropFirst()
    }

    private static func privateKey(_ scalar: OpaquePointer?) -> OpaquePointer? {
        let (builder, state) = (OSSL_PARAM_BLD_new(), EVP_PKEY_CTX_new_from_name(nil, "EC", nil))
        defer {
            OSSL_PARAM_BLD_free(builder)
            EVP_PKEY_CTX_free(state)
        }
        require(
            builder != nil && OSSL_PARAM_BLD_push_utf8_string(builder, text("group"), text("P-256"), 0) == 1
                && OSSL_PARAM_BLD_push_BN(builder, text("priv"), scalar) == 1, "P-256")
        // The scalar is marked as secure, so its copy in the parameters is wiped with them.
        let parameters = OSSL_PARAM_BLD_to_param(builder)
        defer { OSSL_PARAM_free(parameters) }
        var key: OpaquePointer?
        let selection = OSSL_KEYMGMT_SELECT_PRIVATE_KEY | OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS
        require(
            parameters != nil && EVP_PKEY_fromdata_init(state) == 1
                && EVP_PKEY_fromdata(state, &key, selection, parameters) == 1, "P-256")
        return key
    }

    /// OpenSSL keeps the pointer past the call.
    private static func text(_ literal: StaticString) -> UnsafePointer<CChar> {
        UnsafeRawPointer(literal.utf8Start).assumingMemoryBound(to: CChar.self)
    }
}
