import Glibc

/// A path as the kernel sees it: bytes, which need not be UTF-8.
package struct FilePath: Hashable, Sendable, CustomStringConvertible {
    private static let slash = UInt8(ascii: "/")
    package let bytes: [UInt8]

    package init(bytes: [UInt8]) { self.bytes = bytes }
    package init(_ text: String) { bytes = Array(text.utf8) }

    package init(cString: UnsafePointer<CChar>) {
        bytes = Array(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
    }

    package static func / (folder: FilePath, name: FilePath) -> FilePath {
        FilePath(bytes: folder.bytes + (folder.bytes.last == slash ? [] : [slash]) + name.bytes)
    }

    package static func / (folder: FilePath, name: String) -> FilePath { folder / FilePath(name) }

    package func adding(suffix: String) -> FilePath { FilePath(bytes: bytes + suffix.utf8) }

    package var lastComponent: FilePath { FilePath(bytes: Array(bytes.split(separator: Self.slash).last ?? [])) }

    package var parent: FilePath {
        let above = Array(bytes.split(separator: Self.slash).dropLast().joined(separator: [Self.slash]))
        if bytes.first == Self.slash { return FilePath(bytes: [Self.slash] + above) }
        return above.isEmpty ? FilePath(".") : FilePath(bytes: above)
    }

    /// Whether this is `folder` or below it, by spelling alone.
    package func isInside(_ folder: FilePath) -> Bool { (self / "").bytes.starts(with: (folder / "").bytes) }

    /// The absolute path with links followed, if it exists.
    package var resolved: FilePath? {
        guard let real = withCString({ realpath($0, nil) }) else { return nil }
        defer { free(real) }
        return FilePath(cString: real)
    }

    /// The path as text. Bytes that are not UTF-8 are read as Latin-1, which is what old names mostly are.
    package var description: String {
        if let text = String(validating: bytes, as: UTF8.self) { return text }
        return bytes.split(separator: Self.slash, omittingEmptySubsequences: false).map { name in
            String(validating: name, as: UTF8.self) ?? String(String.UnicodeScalarView(name.map(Unicode.Scalar.init)))
        }.joined(separator: "/")
    }

    package func withCString<Result>(_ body: (UnsafePointer<CChar>) throws -> Result) rethrows -> Result {
        try body(bytes.map(CChar.init(truncatingIfNeeded:)) + [0])
    }
}
