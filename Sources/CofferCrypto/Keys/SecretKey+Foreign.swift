extension SecretKey {
    /// HKDF-SHA-256 with another app's labels, to open its export. Coffer's own keys are derived for a `Context`.
    package init(derivedFrom material: SecretBytes, foreignSalt salt: String, info: String) {
        self.init { HKDF.derive(from: material, salt: Array(salt.utf8), info: Array(info.utf8), into: $0) }
    }
}
