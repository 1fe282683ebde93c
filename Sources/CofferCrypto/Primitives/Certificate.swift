import COpenSSL

/// A self-signed P-256 certificate with a fresh key, good for a day, for a server that lives for minutes.
package struct Certificate: Sendable {
    package let pem: String
    package let keyPEM: String
    /// Its SHA-256, as pairs of upper-case digits with colons between them.
    package let fingerprint: String

    /// - Parameter address: The numeric address at which it is to be reached.
    package init(for address: String) {
        var key: OpaquePointer?
        let (generator, certificate) = (EVP_PKEY_CTX_new_from_name(nil, "EC", nil), X509_new())
        let alternative = X509V3_EXT_conf_nid(nil, nil, NID_subject_alt_name, "IP:\(address.prefix { $0 != "%" })")
        defer {
            X509_EXTENSION_free(alternative)
            X509_free(certificate)
            EVP_PKEY_free(key)
            EVP_PKEY_CTX_free(generator)
        }
        let name = certificate.flatMap(X509_get_subject_name)
        require(
            certificate != nil && EVP_PKEY_keygen_init(generator) == 1
                && EVP_PKEY_CTX_set_group_name(generator, "P-256") == 1
                && EVP_PKEY_generate(generator, &key) == 1 && X509_set_version(certificate, 2) == 1
                && ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), .random(in: 1..<1 << 63)) == 1
                && X509_gmtime_adj(X509_getm_notBefore(certificate), -3600) != nil
                && X509_gmtime_adj(X509_getm_notAfter(certificate), 86_400) != nil
                && X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, "Coffer", -1, -1, 0) == 1
                && X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1
                && X509_add_ext(certificate, alternative, -1) == 1 && X509_sign(certificate, key, EVP_sha256()) > 0,
            "X.509")
        pem = String(decoding: Self.written { PEM_write_bio_X509($0, certificate) }, as: UTF8.self)
        keyPEM = String(
            decoding: Self.written { PEM_write_bio_PrivateKey($0, key, nil, nil, 0, nil, nil) }, as: UTF8.self)
        fingerprint = SHA256.hash(Self.written { i2d_X509_bio($0, certificate) })
            .map { String(0x100 + Int($0), radix: 16, uppercase: true).dropFirst() }.joined(separator: ":")
    }

    /// What a client pins the key of a chain's first certificate by: `sha256//` and the base 64 of the SHA-256 of
    /// its SubjectPublicKeyInfo. Nil if there is no certificate.
    package static func pin(ofPEM pem: String) -> String? {
        let certificate = pem.withCString { text in
            let memory = BIO_new_mem_buf(text, -1)
            defer { BIO_free(memory) }
            return PEM_read_bio_X509(memory, nil, nil, nil)
        }
        defer { X509_free(certificate) }
        guard let key = certificate.flatMap(X509_get0_pubkey) else { return nil }
        let digest = SHA256.hash(written { i2d_PUBKEY_bio($0, key) })
        return "sha256//\(String(decoding: CanonicalBase64.encode(digest), as: UTF8.self))="
    }

    private static func written(by write: (OpaquePointer?) -> Int32) -> [UInt8] {
        let memory = BIO_new(BIO_s_secmem())
        defer { BIO_free(memory) }
        require(memory != nil && write(memory) == 1, "X.509")
        var bytes = [UInt8](repeating: 0, count: BIO_ctrl_pending(memory))
        require(BIO_read(memory, &bytes, Int32(bytes.count)) == bytes.count, "X.509")
        return bytes
    }
}
