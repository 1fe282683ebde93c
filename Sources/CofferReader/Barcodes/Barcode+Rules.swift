import CofferMessages

extension Barcode {
    /// Why the format cannot hold the text as it is, in a clause that does not repeat it. Only drawing tells whether a
    /// long text fits.
    package var problem: String? {
        let bytes = Array(text.utf8)
        guard !bytes.isEmpty else { return "a barcode cannot be empty" }
        guard bytes.count <= ReadingLimits.barcodeBytes else { return "the text is too long for any barcode" }
        func takes(_ what: String, _ isMet: Bool) -> String? { isMet ? nil : "\(format.rawValue) takes \(what)" }
        func consists(_ bytes: some Sequence<UInt8>, of others: String = "") -> Bool {
            bytes.allSatisfy { (0x30...0x39).contains($0) || others.utf8.contains($0) }
        }
        func productNumber(digits count: Int, spelling: ([Int]) -> [Int] = { $0 }) -> String? {
            takes("\(count) digits, the last of which is the check digit", bytes.count == count && consists(bytes))
                ?? (Self.hasRightCheckDigit(spelling(bytes.map { Int($0) - 0x30 }))
                    ? nil : "the check digit of the \(format.rawValue) number is wrong, so a digit is mistyped")
        }
        switch format {
        case .qr, .aztec, .dataMatrix, .pdf417:
            return nil
        case .code128, .code93:
            return takes("only ASCII characters", bytes.allSatisfy { $0 < 0x80 })
        case .gs1128:
            let fields = bytes.split(separator: 0x1D, omittingEmptySubsequences: false)
            return takes(
                "fields of printable ASCII that each begin with two digits",
                fields.allSatisfy { $0.count > 2 && consists($0.prefix(2)) && $0.allSatisfy { 0x20..<0x7F ~= $0 } })
        case .code39:
            return takes(
                "only digits, capital letters, spaces and -.$/+%",
                consists(bytes, of: "ABCDEFGHIJKLMNOPQRSTUVWXYZ -.$/+%"))
        case .codabar:
            return takes(
                "digits and -$:/.+ between two of the letters A to D, as in A1234B",
                bytes.count > 2 && (bytes.prefix(1) + bytes.suffix(1)).allSatisfy("ABCD".utf8.contains)
                    && consists(bytes.dropFirst().dropLast(), of: "-$:/.+"))
        case .itf:
            return takes("an even number of digits", bytes.count % 2 == 0 && consists(bytes))
        case .ean13: return productNumber(digits: 13)
        case .ean8: return productNumber(digits: 8)
        case .upcA: return productNumber(digits: 12)
        case .upcE:
            return takes("a number that begins with 0 or 1", bytes.prefix(1).allSatisfy("01".utf8.contains))
                ?? productNumber(digits: 8, spelling: Self.expandingUPCE)
        }
    }

    private static func hasRightCheckDigit(_ digits: [Int]) -> Bool {
        digits.reversed().enumerated().reduce(0) { $0 + $1.element * ($1.offset % 2 == 0 ? 1 : 3) } % 10 == 0
    }

    /// The UPC-A number that eight digits stand for. The seventh says where zeros were left out.
    private static func expandingUPCE(_ digits: [Int]) -> [Int] {
        let parts: [ArraySlice<Int>] =
            switch digits[6] {
            case 0...2: [digits[0...2], [digits[6], 0, 0, 0, 0], digits[3...5]]
            case 3: [digits[0...3], [0, 0, 0, 0, 0], digits[4...5]]
            case 4: [digits[0...4], [0, 0, 0, 0, 0], digits[5...5]]
            default: [digits[0...5], [0, 0, 0, 0], digits[6...6]]
            }
        return parts.joined() + [digits[7]]
    }
}
