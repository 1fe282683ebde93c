import CofferReader
import CofferStore

/// Reading and drawing barcodes, in a sandboxed worker. Neither needs an open space.
extension Vault {
    /// The barcodes and QR codes in an image or a PDF.
    public func barcodes(inFileAt path: String) throws -> [Card.Barcode] {
        try barcodes(in: openPicture(at: FilePath(path)).file, named: path)
    }

    /// The same, of a file's bytes. Messages call it by `name`.
    public func barcodes(in bytes: [UInt8], named name: String) throws -> [Card.Barcode] {
        try barcodes(in: HeldFile(content: bytes), named: name)
    }

    /// What to import codes from: a file's bytes or, of a picture, the texts of its QR codes.
    package func codeSources(in bytes: [UInt8], named name: String, isPicture: Bool = false) throws -> [(
        name: String, bytes: [UInt8]
    )] {
        guard isPicture || [.image, .pdf].contains(MediaType(sniffing: bytes).family) else { return [(name, bytes)] }
        let texts = try barcodes(in: bytes, named: name).filter { $0.format == "qr" }.map(\.text)
        guard !texts.isEmpty else { throw CofferError(.failed, "no QR code can be made out in \(name).") }
        return texts.enumerated().map { (texts.count == 1 ? name : "QR code \($0 + 1) of \(name)", Array($1.utf8)) }
    }

    private func barcodes(in file: any ReadableFile, named name: String) throws -> [Card.Barcode] {
        try withPublicErrors {
            do {
                let type = MediaType(sniffing: try file.bytes(MediaType.sniffLength, at: 0))
                return try makeReader().barcodes(in: file.memoryCopy(), as: type).map {
                    .init(format: $0.format.rawValue, text: $0.text)
                }
            } catch let error as ReaderError {
                throw CofferError(.failed, "no barcode could be read from \(name): \(error).")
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
        try withPublicErrors { try picture(in: disk.open(path), named: path.description) }
    }

    func picture(in file: any ReadableFile, named name: String) throws -> (file: any ReadableFile, type: MediaType) {
        try withPublicErrors {
            _ = try file.stamp()
            let type = MediaType(sniffing: try file.bytes(MediaType.sniffLength, at: 0))
            guard type.family == .image || type.family == .pdf else {
                throw CofferError(.failed, "\(name) is not an image or a PDF.")
            }
            return (file, type)
        }
    }
}
