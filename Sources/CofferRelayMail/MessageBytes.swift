internal import CGMime
import Glibc

/// Plaintext in memory, which GMime reads and writes in place and which is wiped on release.
final class MessageBytes {
    private let array: UnsafeMutablePointer<GByteArray>

    /// Up to `capacity` the bytes never move, and so leave no copy behind. Room that is not used costs no memory.
    init(capacity: Int) { array = g_byte_array_sized_new(guint(clamping: capacity + 1)) }

    deinit {
        if let data = array.pointee.data { explicit_bzero(data, count) }
        g_byte_array_unref(array)
    }

    var count: Int { Int(array.pointee.len) }

    func append(_ bytes: UnsafeRawBufferPointer) {
        g_byte_array_append(array, bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), guint(bytes.count))
    }

    func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
        defer { extendLifetime(self) }
        return try body(UnsafeRawBufferPointer(start: array.pointee.data, count: count))
    }

    /// Whatever is parsed from the stream points into these bytes, and must not be used after them.
    func withStream<Result>(_ body: (UnsafeMutablePointer<GMimeStream>?) -> Result) -> Result {
        GMimeLibrary.start()
        let stream = g_mime_stream_mem_new_with_byte_array(array)
        coffer_mime_disown(stream)
        defer {
            g_object_unref(stream)
            extendLifetime(self)
        }
        return body(stream)
    }
}

enum GMimeLibrary {
    private static let started: Void = g_mime_init()

    static func start() { started }
}
