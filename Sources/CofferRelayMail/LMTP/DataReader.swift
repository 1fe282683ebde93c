/// Collects what follows DATA, without its dot-stuffing. Only CRLF starts a line, so only CRLF.CRLF ends it.
struct DataReader {
    private enum Place {
        case lineStart, afterDot, afterDotAndCR
        case inLine(afterCR: Bool)
    }

    /// Nil once it is too large. The rest is still read, so that none of it is taken for commands.
    private(set) var message: MessageBytes?
    private let limit: Int
    private var place = Place.lineStart

    init(limit: Int) { (self.limit, message) = (limit, MessageBytes(capacity: limit)) }

    /// Takes bytes off `input`, and says whether the end was among them.
    mutating func read(_ input: inout UnsafeRawBufferPointer) -> Bool {
        while let byte = input.first {
            switch place {
            case .lineStart where byte == UInt8(ascii: "."): place = .afterDot
            case .afterDot where byte == .cr: place = .afterDotAndCR
            case .afterDotAndCR where byte == .lf:
                input = UnsafeRawBufferPointer(rebasing: input.dropFirst())
                return true
            case .afterDotAndCR:
                withUnsafeBytes(of: UInt8.cr) { keep($0) }
                place = .inLine(afterCR: true)
                continue
            case .lineStart, .afterDot:
                readLine(&input, afterCR: false)
                continue
            case .inLine(let afterCR):
                readLine(&input, afterCR: afterCR)
                continue
            }
            input = UnsafeRawBufferPointer(rebasing: input.dropFirst())
        }
        return false
    }

    private mutating func readLine(_ input: inout UnsafeRawBufferPointer, afterCR: Bool) {
        guard let line = input.popLine() else { return }
        keep(line)
        let last = line[line.count - 1]
        let endsLine = last == .lf && (line.count > 1 ? line[line.count - 2] == .cr : afterCR)
        place = endsLine ? .lineStart : .inLine(afterCR: last == .cr)
    }

    private mutating func keep(_ bytes: UnsafeRawBufferPointer) {
        guard let message, bytes.count <= limit - message.count else {
            message = nil
            return
        }
        message.append(bytes)
    }
}
