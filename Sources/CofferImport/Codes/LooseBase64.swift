import FoundationEssentials

/// Base64 in the standard or the URL-safe alphabet, with or without padding and line breaks.
enum LooseBase64 {
    static func decode(_ text: String) -> [UInt8]? {
        var digits: [UInt8] = text.utf8.compactMap { byte in
            switch Unicode.Scalar(byte) {
            case "=", "\n", "\r", "\t", " ": nil
            case "-": UInt8(ascii: "+")
            case "_": UInt8(ascii: "/")
            default: byte
            }
        }
        guard digits.count % 4 != 1 else { return nil }
        digits += repeatElement(UInt8(ascii: "="), count: (4 - digits.count % 4) % 4)
        return Data(base64Encoded: Data(digits)).map { Array($0) }
    }

    /// In the standard alphabet, with padding.
    static func encode(_ bytes: [UInt8]) -> String { Data(bytes).base64EncodedString() }
}
