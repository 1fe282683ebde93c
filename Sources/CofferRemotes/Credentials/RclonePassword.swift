import CofferCrypto
import CofferStore
import FoundationEssentials

/// rclone hides `pass` from a glance by encrypting it under a key that is the same for everyone.
enum RclonePassword {
    private static let publishedKey = "9c935b48730a554d6bfd7c63c886a92bd390198eb8128afbf4de162b8b95f638"

    static func reveal(_ obscured: String) throws -> String {
        let standard = String(obscured.map { $0 == "-" ? "+" : $0 == "_" ? "/" : $0 })
        guard let message = Data(base64Encoded: standard + String(repeating: "=", count: -standard.count & 3)),
            let key = [UInt8](hex: publishedKey.utf8).flatMap({ SecretKey(copying: $0) }),
            let plain = AESCTR.decrypt(Array(message), under: key),
            let password = String(validating: plain, as: UTF8.self)
        else { throw StoreError(.other, "pass is not obscured as rclone writes it; write password=… instead") }
        return password
    }
}
