import CGsf
import CofferMessages

/// The files in a zip or in an OLE compound file, through libgsf, which gives no more than a file's stated size.
final class Container {
    private let file: MappedFile
    private let root: OpaquePointer
    /// A file counts each time that it is read, so sharing or repeating one gains a bomb nothing.
    private var budget: Int

    init(_ file: MappedFile) throws {
        let isZip = file.bytes.starts(with: "PK".utf8)
        // libgsf takes time by the square of the number of entries.
        guard !isZip || !file.bytes.holds("PK\u{1}\u{2}", moreThan: ReadingLimits.zipEntries) else {
            throw WorkerFault.tooManyEntries
        }
        let start = file.bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
        guard let input = gsf_input_memory_new(start, gsf_off_t(file.bytes.count), 0) else { throw WorkerFault.damaged }
        defer { g_object_unref(UnsafeMutableRawPointer(input)) }
        guard let root = isZip ? gsf_infile_zip_new(input, nil) : gsf_infile_msole_new(input, nil) else {
            throw WorkerFault.damaged
        }
        (self.file, self.root) = (file, root)
        budget = min(
            ReadingLimits.unpackedBytes, ReadingLimits.expansionAllowance + file.bytes.count * ReadingLimits.expansion)
    }

    deinit { g_object_unref(UnsafeMutableRawPointer(root)) }

    func has(_ path: String) -> Bool {
        guard let input = open(path) else { return false }
        g_object_unref(UnsafeMutableRawPointer(input))
        return true
    }

    /// Hands over a file in pieces.
    func read(_ path: String, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        guard let input = open(path) else { throw WorkerFault.damaged }
        defer { g_object_unref(UnsafeMutableRawPointer(input)) }
        var left = Int(gsf_input_size(input))
        guard (0...budget).contains(left) else { throw WorkerFault.unpacksTooFar }
        budget -= left
        while left > 0 {
            let count = min(left, 1 << 20)
            guard let piece = gsf_input_read(input, count, nil) else { throw WorkerFault.damaged }
            try body(UnsafeRawBufferPointer(start: piece, count: count))
            left -= count
        }
    }

    func bytes(_ path: String) throws -> [UInt8] {
        var bytes: [UInt8] = []
        try read(path) { bytes += $0 }
        return bytes
    }

    private func open(_ path: String) -> OpaquePointer? {
        var current: OpaquePointer?
        for name in path.split(separator: "/") {
            let folder = current == nil ? root : coffer_gsf_folder(current)
            let child = folder.flatMap { gsf_infile_child_by_name($0, String(name)) }
            if let current { g_object_unref(UnsafeMutableRawPointer(current)) }
            guard let child else { return nil }
            current = child
        }
        return current
    }
}
