import CofferMessages

/// A PDF with one image on each page. It holds no date or other metadata, so the same pages give the same bytes.
enum ScannedPDF {
    /// What a worker made of one page. Its pixels are passed on unread.
    struct Page {
        let form: CleanPage.Outcome
        let pixels: [UInt8]

        init(_ result: (outcome: CleanPage.Outcome, files: [[UInt8]])) throws {
            form = result.outcome
            guard result.files.count == 1, [form.width, form.height].allSatisfy((1...1 << 20).contains),
                (1...10_000).contains(form.dotsPerInch), (1...ReadingLimits.pages).contains(form.pageCount)
            else { throw CofferError.invalidScanReply }
            pixels = result.files[0]
        }
    }

    static func bytes(of pages: [Page]) -> [UInt8] {
        var bytes = Array("%PDF-1.4\n%".utf8) + [0xE2, 0xE3, 0xCF, 0xD3, 0x0A]
        var offsets: [Int] = []
        func put(_ entries: String, stream: [UInt8]? = nil) {
            offsets.append(bytes.count)
            bytes += "\(offsets.count) 0 obj\n<< \(entries)".utf8
            if let stream {
                bytes += " /Length \(stream.count) >>\nstream\n".utf8
                bytes += stream
            }
            bytes += (stream == nil ? " >>\nendobj\n" : "\nendstream\nendobj\n").utf8
        }
        let kids = pages.indices.map { "\($0 * 3 + 3) 0 R" }.joined(separator: " ")
        put("/Type /Catalog /Pages 2 0 R")
        put("/Type /Pages /Count \(pages.count) /Kids [\(kids)]")
        for page in pages {
            let (form, number) = (page.form, offsets.count + 1)
            let (width, height) = (points(form.width, at: form.dotsPerInch), points(form.height, at: form.dotsPerInch))
            put(
                "/Type /Page /Parent 2 0 R /MediaBox [0 0 \(width) \(height)] /Contents \(number + 1) 0 R "
                    + "/Resources << /XObject << /Scan \(number + 2) 0 R >> >>")
            put("", stream: Array("q \(width) 0 0 \(height) 0 0 cm /Scan Do Q".utf8))
            let (space, bits) = (form.tones == .colour ? "RGB" : "Gray", form.tones == .bilevel ? 1 : 8)
            put(
                "/Type /XObject /Subtype /Image /Width \(form.width) /Height \(form.height) /ColorSpace /Device\(space) "
                    + "/BitsPerComponent \(bits) /Filter /\(form.isJPEG ? "DCT" : "Flate")Decode", stream: page.pixels)
        }
        let table = bytes.count
        bytes += "xref\n0 \(offsets.count + 1)\n0000000000 65535 f \n".utf8
        for offset in offsets { bytes += "\(zeroPadded(offset, 10)) 00000 n \n".utf8 }
        bytes += "trailer\n<< /Size \(offsets.count + 1) /Root 1 0 R >>\nstartxref\n\(table)\n%%EOF\n".utf8
        return bytes
    }

    private static func points(_ pixels: Int, at dotsPerInch: Int) -> String {
        let thousandths = pixels * 72_000 / dotsPerInch
        return "\(thousandths / 1000).\(zeroPadded(thousandths % 1000, 3))"
    }

}

extension CofferError {
    static let invalidScanReply = CofferError(.failed, "it made the worker send an invalid reply")
}
