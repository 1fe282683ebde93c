import CZlib

/// DEFLATE (RFC 1951), through zlib.
enum Inflate {
    enum Failure: Error, Equatable {
        /// The bytes are not one whole stream.
        case damaged
        /// The output would pass the limit.
        case tooLarge
    }

    /// A stream with no header or checksum, as in a zip file. Memory grows with the output, never past `limit`.
    static func raw(_ bytes: some Collection<UInt8>, limit: Int) throws(Failure) -> [UInt8] {
        try run(Array(bytes), limit: limit)
    }

    /// What a raw stream that is cut short still holds.
    static func start(ofRaw bytes: [UInt8], limit: Int) throws(Failure) -> [UInt8] {
        try run(bytes, limit: limit, isCut: true)
    }

    private static func run(_ input: [UInt8], limit: Int, isCut: Bool = false) throws(Failure)
        -> [UInt8]
    {
        guard let count = UInt32(exactly: input.count) else { throw .tooLarge }
        // zlib keeps the stream's address, so it must not move.
        let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
        stream.initialize(to: z_stream())
        let chunk = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 65_536)
        defer {
            inflateEnd(stream)
            stream.deallocate()
            chunk.deallocate()
        }
        // A negative window size asks for a stream with no header.
        var status = inflateInit2_(stream, -15, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
        return try input.withUnsafeBufferPointer { (input) throws(Failure) in
            stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
            stream.pointee.avail_in = count
            var output: [UInt8] = []
            while status == Z_OK {
                stream.pointee.next_out = chunk.baseAddress
                stream.pointee.avail_out = UInt32(chunk.count)
                status = inflate(stream, Z_NO_FLUSH)
                let made = chunk.count - Int(stream.pointee.avail_out)
                guard output.count + made <= limit else { throw .tooLarge }
                output += chunk[..<made]
            }
            guard status == Z_STREAM_END || (isCut && status == Z_BUF_ERROR) else { throw .damaged }
            return output
        }
    }
}
