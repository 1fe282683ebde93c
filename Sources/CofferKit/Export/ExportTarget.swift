/// Where an export's files go: a folder, or the tar in a share.
protocol ExportTarget {
    typealias Content = (_ append: (UnsafeRawBufferPointer) throws -> Void) throws -> Void

    /// Whether the rest can still be written after one file has failed.
    var survivesFailure: Bool { get }

    /// Writes a file under a name that is safe and free, and returns its path from the manifest.
    ///
    /// - Parameter modified: Milliseconds since 1970.
    func write(_ name: String, in folders: [String], size: Int, modified: Int?, content: Content) throws -> (
        path: String, sha256: [UInt8]
    )

    /// Writes the manifest, makes everything durable, and returns the manifest's name. The other files are written
    /// while `manifest` runs.
    func complete(manifest: Content) throws -> String
}
