import COpenSSL

package enum OpenSSL {
    /// Spares the freeing of OpenSSL's tables at exit, which a short command would notice. Call it before any other use.
    package static func keepUntilExit() {
        require(OPENSSL_init_crypto(UInt64(OPENSSL_INIT_NO_ATEXIT), nil) == 1, "start-up")
    }
}
