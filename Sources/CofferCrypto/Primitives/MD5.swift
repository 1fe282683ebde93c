import COpenSSL

/// MD5, by which Evernote's exports name their attachments. It protects nothing.
package enum MD5 {
    /// Nil where OpenSSL is set up without it.
    package static func hash(_ bytes: [UInt8]) -> [UInt8]? {
        var digest = [UInt8](repeating: 0, count: 16)
        return EVP_Q_digest(nil, "MD5", nil, bytes, bytes.count, &digest, nil) == 1 ? digest : nil
    }
}
