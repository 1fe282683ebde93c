import COpenSSL

/// The hashes that one-time codes and other programs' files name. Coffer's own format has no such choice.
package enum HashFunction: String, Sendable {
    case sha1 = "SHA1"
    case sha256 = "SHA256"
    case sha512 = "SHA512"

    /// HMAC (RFC 2104) under a key of any length.
    package func tag(for message: [UInt8], under key: [UInt8]) -> [UInt8] {
        var (tag, count) = ([UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE)), 0)
        let isDone = tag.withUnsafeMutableBufferPointer { tag in
            EVP_Q_mac(
                nil, "HMAC", nil, rawValue, nil, key, key.count, message, message.count, tag.baseAddress, tag.count,
                &count) != nil
        }
        require(isDone, "HMAC")
        return Array(tag[..<count])
    }
}
