import CofferReader
import CofferStore

/// Reading and drawing barcodes, in a sandboxed worker. Neither needs an open space.
extension Vault {
    /// The barcodes and QR codes in an image or a PDF.
    public func barcodes(inFileAt path: String) throws -> [Card.Barcode] {
        try withPublicErrors {
            let (file, type) = try openPicture(at: FilePath(path))
            let size = try file.stamp().size
            if let problem = Reading(refusingSize: size)?.problem { throw CofferError(.failed, "\(path): \(problem).") }
            let copy = try MemoryFile()
            for offset in stride(from: 0, to: size, by: 1 << 20) {
                try file.bytes(1 << 20, at: offset).withUnsafeBytes(copy.append)
            }
            do {
                return try makeReader().barcodes(in: copy, as: type).map {
                    .init(format: $0.format.rawValue, text: $0.text)
                }
            } catch let error as ReaderError {
                throw CofferError(.failed, "no barcode could be read from \(path): \(error).")
            }
        }
    }

    /// A barcode as a black and white PNG, with the margin that scanners need.
    public func png(of barcode: Card.Barcode) throws -> [UInt8] { try draw(barcode).png() }

    package func draw(_ barcode: Card.Barcode) throws -> BarcodeImage {
        guard let format = Barcode.Format(rawValue: barcode.format) else {
            let formats = Card.Barcode.formats.joined(separator: ", ")
            throw CofferError(.invalid, "\"\(barcode.format)\" is not a barcode format. They are: \(formats).")
        }
        do {
            return try makeReader().draw(Barcode(format: format, text: barcode.text))
        } catch let error as ReaderError {
            throw CofferError(.failed, "\(error).")
        }
    }

    func openPicture(at path: FilePath) throws -> (file: any ReadableFile, type: MediaType) {
        try withPublicErrors {
            let file = try disk.open(path)
            _ = try file.stamp()
            let type = MediaType(sniffing: try file.bytes(MediaType.sniffLength, at: 0))
            guard type.family == .image || type.family == .pdf else {
                throw CofferError(.failed, "\(path) is not an image or a PDF.")
            }
            return (file, type)
        }
    }
}
