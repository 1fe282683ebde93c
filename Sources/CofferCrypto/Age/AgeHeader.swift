/// The text at the start of an age file (c2sp.org/age): a version, the stanzas that wrap the file key, and a MAC.
package struct AgeHeader {
    struct Stanza {
        /// The first is the stanza's type.
        let arguments: [String]
        let body: [UInt8]
    }

    package static let largestSize = 512 << 10
    /// Each stanza costs its reader a key exchange for every identity.
    package static let mostStanzas = 256
    static let intro = Array("age-encryption.org/".utf8)
    private static let versionLine = intro + "v1".utf8
    private static let columns = 64
    private static let (lineEnd, space) = (UInt8(ascii: "\n"), UInt8(ascii: " "))

    let stanzas: [Stanza]
    /// Everything up to and including `---`.
    private let covered: [UInt8]
    private let mac: [UInt8]

    var bytes: [UInt8] { covered + [Self.space] + CanonicalBase64.encode(mac) + [Self.lineEnd] }

    init(_ stanzas: [Stanza], fileKey: AgeFileKey) {
        var text = Self.versionLine + [Self.lineEnd]
        for stanza in stanzas {
            text += "-> \(stanza.arguments.joined(separator: " "))\n".utf8
            let body = CanonicalBase64.encode(stanza.body)
            // A body ends with a short line, which may be empty.
            for start in stride(from: 0, through: body.count, by: Self.columns) {
                text += body[start...].prefix(Self.columns) + [Self.lineEnd]
            }
        }
        (self.stanzas, covered) = (stanzas, text + "---".utf8)
        mac = Self.mac(of: covered, fileKey: fileKey)
    }

    /// - Parameter start: The file's first `largestSize` bytes, or all of a shorter one.
    init(parsing start: [UInt8]) throws(AgeError) {
        var rest = start[...]
        func nextLine() throws(AgeError) -> ArraySlice<UInt8> {
            guard let end = rest.firstIndex(of: Self.lineEnd) else {
                throw start.count < Self.largestSize ? .damagedHeader : .oversizedHeader
            }
            defer { rest = rest[(end + 1)...] }
            return rest[..<end]
        }

        let version = try nextLine()
        guard version.elementsEqual(Self.versionLine) else {
            let number = UInt(String(decoding: version.dropFirst(Self.intro.count + 1), as: UTF8.self))
            throw version.starts(with: Self.versionLine.dropLast()) && number ?? 0 > 1
                ? .unknownVersion : .damagedHeader
        }
        var stanzas: [Stanza] = []
        var line = try nextLine()
        while line.starts(with: "-> ".utf8) {
            guard stanzas.count < Self.mostStanzas else { throw .oversizedHeader }
            let arguments = line.dropFirst(3).split(separator: Self.space, omittingEmptySubsequences: false)
            var text: [UInt8] = []
            repeat {
                line = try nextLine()
                text += line
            } while line.count == Self.columns
            guard line.count < Self.columns, let body = CanonicalBase64.decode(text),
                arguments.allSatisfy({ !$0.isEmpty && $0.allSatisfy { $0 > 0x20 && $0 < 0x7f } })
            else { throw .damagedHeader }
            stanzas.append(Stanza(arguments: arguments.map { String(decoding: $0, as: UTF8.self) }, body: body))
            line = try nextLine()
        }
        guard !stanzas.isEmpty, line.starts(with: "--- ".utf8),
            let mac = CanonicalBase64.decode(Array(line.dropFirst(4))), mac.count == SHA256.size
        else { throw .damagedHeader }
        (self.stanzas, self.mac, covered) = (stanzas, mac, Array(start[..<(line.startIndex + 3)]))
    }

    func verify(fileKey: AgeFileKey) throws(AgeError) {
        guard SecretBytes(copying: mac) == SecretBytes(copying: Self.mac(of: covered, fileKey: fileKey)) else {
            throw .damagedHeader
        }
    }

    private static func mac(of covered: [UInt8], fileKey: AgeFileKey) -> [UInt8] {
        HMAC.tag(for: covered, under: fileKey.derived(salt: [], for: "header"))
    }
}

extension AgeHeader.Stanza {
    /// A stanza whose first argument after its type is binary.
    init(type: String, value: [UInt8], others: [String] = [], body: [UInt8]) {
        self.init(
            arguments: [type, String(decoding: CanonicalBase64.encode(value), as: UTF8.self)] + others, body: body)
    }

    var type: String? { arguments.first }

    /// The binary argument of a stanza that wraps a file key. It throws if the stanza has any other shape.
    func value(size: Int, argumentCount: Int) throws(AgeError) -> [UInt8] {
        guard arguments.count == argumentCount, body.count == AgeFileKey.wrappedSize,
            let value = CanonicalBase64.decode(Array(arguments[1].utf8)), value.count == size
        else { throw .damagedHeader }
        return value
    }
}
