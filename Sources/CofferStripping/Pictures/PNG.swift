import CZlib
import CofferMessages

/// PNG and APNG.
struct PNG {
    static let signature: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]
    private static let drawing = Set(
        words: """
            IHDR PLTE IDAT IEND tRNS cHRM gAMA iCCP sBIT sRGB cICP mDCV cLLI mDCv cLLi bKGD pHYs sTER acTL fcTL fdAT CgBI
            """)
    private static let detailKeywords = Set(
        words: """
            Title Author Description Copyright Creation_Time Software Disclaimer Warning Source Comment Make Model
            create-date modify-date date:create date:modify
            """)
    /// Compressed text that is longer is dropped.
    private static let longestText = 8 << 20

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    func clean() throws {
        var cursor = Cursor(0..<sieve.size, in: sieve)
        try sieve.keep(cursor.skip(Self.signature.count))
        var (type, growth) = ("", 0)
        while type != "IEND" {
            let (start, length) = (cursor.position, try cursor.number(4))
            type = try cursor.code()
            let (body, checksum) = (try cursor.skip(length), try cursor.number(4))
            let whole = start..<cursor.position
            if Self.drawing.contains(type) || type == "tIME" && sieve.keepsDetails {
                guard Self.checksum(try sieve.view(start + 4..<body.upperBound)) == checksum else {
                    throw Sieve.damaged
                }
                try sieve.keep(whole)
            } else if type.first?.isLowercase == true {
                let chunk = try cleaned(type, sieve.bytes(body)).map(Self.chunk) ?? []
                growth += chunk.count - whole.count
                guard growth <= CleanCopy.mostGrowth else { throw ToolRefusal("it holds too much compressed text") }
                sieve.replace(whole, with: chunk)
            } else {
                throw Sieve.damaged
            }
        }
        sieve.cut(cursor.rest)
    }

    /// The type and data of the chunk that takes an ancillary one's place.
    private func cleaned(_ type: String, _ data: [UInt8]) throws -> [UInt8]? {
        if type == "eXIf" { return try TIFF.cleanExif(data, for: sieve).map { type.utf8 + $0 } }
        guard let (keyword, text) = Self.text(in: data, type: type) else { return nil }
        if keyword == "XML:com.adobe.xmp" {
            return XMP.clean(text, level: sieve.level).map { [UInt8](latin1: "iTXt\(keyword)\0\0\0\0\0") + $0 }
        }
        if keyword.hasPrefix("Raw profile type ") {
            let name = String(keyword.dropFirst(17))
            return try Self.profile(in: text).flatMap { try cleanedProfile($0, named: name.lowercased()) }.map {
                [UInt8](latin1: "tEXt\(keyword)\0") + Self.text(ofProfile: $0, named: name)
            }
        }
        guard sieve.keepsDetails, Self.detailKeywords.contains(keyword), FreeText.isHarmless(text) else { return nil }
        return [UInt8](latin1: type == "iTXt" ? "iTXt\(keyword)\0\0\0\0\0" : "tEXt\(keyword)\0") + text
    }

    private func cleanedProfile(_ profile: [UInt8], named name: String) throws -> [UInt8]? {
        switch name {
        case "exif", "app1": try TIFF.cleanExif(profile, for: sieve).map { "Exif\0\0".utf8 + $0 }
        case "xmp": XMP.clean(profile, level: sieve.level)
        case "icc", "icm": profile.has("acsp", at: 36) ? profile : nil
        case "iptc" where sieve.keepsDetails, "8bim" where sieve.keepsDetails:
            profile.has("8BIM") ? IPTC.cleanResources(profile) : IPTC.clean(profile)
        default: nil
        }
    }

    private static func text(in data: [UInt8], type: String) -> (keyword: String, text: [UInt8])? {
        guard let end = data.firstIndex(of: 0) else { return nil }
        let (keyword, rest) = (data[..<end].latin1, data[(end + 1)...])
        switch type {
        case "tEXt": return (keyword, Array(rest))
        case "zTXt": return inflated(rest.dropFirst()).map { (keyword, $0) }
        case "iTXt":
            let fields = rest.dropFirst(2).split(separator: 0, maxSplits: 2, omittingEmptySubsequences: false)
            guard fields.count == 3 else { return nil }
            return (rest.first == 0 ? Array(fields[2]) : inflated(fields[2])).map { (keyword, $0) }
        default: return nil
        }
    }

    private static func inflated(_ data: ArraySlice<UInt8>) -> [UInt8]? {
        var status = Z_OK
        let text = [UInt8](unsafeUninitializedCapacity: min(longestText, data.count * 1032 + 1)) { buffer, count in
            var length = uLongf(buffer.count)
            status = uncompress(buffer.baseAddress, &length, Array(data), uLong(data.count))
            count = status == Z_OK ? Int(length) : 0
        }
        return status == Z_OK ? text : nil
    }

    /// ImageMagick's form: a line each for the name and the length, and then hex.
    private static func profile(in text: [UInt8]) -> [UInt8]? {
        let lines = text.split(separator: 0x0A, maxSplits: 2)
        guard lines.count == 3 else { return nil }
        let digits = lines[2].compactMap { Character(Unicode.Scalar($0)).hexDigitValue }
        return stride(from: 1, to: digits.count, by: 2).map { UInt8(digits[$0 - 1] << 4 | digits[$0]) }
    }

    private static func text(ofProfile profile: [UInt8], named name: String) -> [UInt8] {
        let (digits, length) = (Array("0123456789abcdef".utf8), String(profile.count))
        var text = [UInt8](latin1: "\n\(name)\n" + String(repeating: " ", count: max(0, 8 - length.count)) + length)
        for (index, byte) in profile.enumerated() {
            if index % 36 == 0 { text.append(0x0A) }
            text += [digits[Int(byte >> 4)], digits[Int(byte & 15)]]
        }
        return text + [0x0A]
    }

    private static func chunk(_ typeAndData: [UInt8]) -> [UInt8] {
        [UInt8](typeAndData.count - 4, width: 4) + typeAndData
            + [UInt8](typeAndData.withUnsafeBytes(checksum), width: 4)
    }

    private static func checksum(_ bytes: UnsafeRawBufferPointer) -> Int {
        Int(crc32_z(0, bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), bytes.count))
    }
}
