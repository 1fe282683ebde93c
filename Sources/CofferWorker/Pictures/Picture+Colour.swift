import CTesseract
import CofferMessages

/// Pictures with 32 bits a pixel, which only pass between libraries.
extension Picture {
    /// libvips reads BMP only through ImageMagick, which is kept blocked.
    static func decodingBMP(_ bytes: UnsafeRawBufferPointer) throws -> Picture {
        guard bytes.count >= 26 else { throw WorkerFault.damaged }
        let sides = [18, 22].map {
            abs(Int(Int32(littleEndian: bytes.loadUnaligned(fromByteOffset: $0, as: Int32.self))))
        }
        guard sides.reduce(1, *) <= ReadingLimits.pixels else { throw WorkerFault.tooManyPixels }
        let stored = try Picture(pixReadMemBmp(bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), bytes.count))
        return try Picture(pixConvertTo32(stored.pix))
    }

    /// Lends `draw` white memory in cairo's RGB24 layout, and its bytes per row.
    static func drawn(width: Int32, height: Int32, by draw: (UnsafeMutablePointer<UInt8>, Int32) throws -> Void) throws
        -> Picture
    {
        let canvas = try Picture(pixCreate(width, height, 32))
        pixSetAll(canvas.pix)
        guard let words = pixGetData(canvas.pix) else { throw WorkerFault.damaged }
        try draw(UnsafeMutableRawPointer(words).assumingMemoryBound(to: UInt8.self), width * 4)
        // cairo's words are xRGB and Leptonica's RGBx.
        let count = Int(width) * Int(height)
        var index = 0
        while index < count {
            words[index] &<<= 8
            index += 1
        }
        return canvas
    }

    func grey() throws -> Picture { try Picture(pixConvertRGBToLuminance(pix)) }

    func withRGBABytes<Value>(_ body: (UnsafeRawBufferPointer) throws -> Value) throws -> Value {
        let swapped = try Picture(pixEndianByteSwapNew(pix))
        return try withExtendedLifetime(swapped) {
            try body(UnsafeRawBufferPointer(start: pixGetData(swapped.pix), count: Int(width * height) * 4))
        }
    }
}
