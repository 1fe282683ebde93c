import CofferTestSupport
import Foundation
import Testing

@testable import CofferCrypto

struct AgeTests {
    static let chunk = 65_536
    static let sealedChunk = chunk + 16
    let identity = AgeIdentity(.random())

    func seal(_ plain: [UInt8]) throws -> [UInt8] {
        var sealed: [UInt8] = []
        let writer = try AgeWriter(to: .recipients([identity.recipient])) { sealed += $0 }
        try plain.withUnsafeBytes(writer.append)
        try writer.finish()
        return sealed
    }

    func parse(_ bytes: [UInt8]) throws -> AgeFile {
        try AgeFile(AgeSource(size: bytes.count) { Array(bytes[$1..<$1 + $0]) })
    }

    func open(_ bytes: [UInt8], range: Range<Int> = 0..<Int.max) throws -> [UInt8] {
        var plain: [UInt8] = []
        try parse(bytes).open(with: .identities([identity])).read(range) { plain += $0 }
        return plain
    }

    /// A file of these stanzas, with a right MAC and these chunks.
    func handmade(before stanzas: [AgeHeader.Stanza] = [], chunks: [[UInt8]] = [[7]]) throws -> [UInt8] {
        let (key, nonce) = (AgeFileKey(), noise(16))
        let payload = AgePayload(fileKey: key, nonce: nonce)
        return AgeHeader(stanzas + [try identity.recipient.wrap(key)], fileKey: key).bytes + nonce
            + chunks.enumerated().flatMap { payload.seal($1, at: $0, isLast: $0 == chunks.count - 1) }
    }

    func armour(_ bytes: [UInt8], crlf: Bool = false) -> [UInt8] {
        let body = Data(bytes).base64EncodedString(options: [.lineLength64Characters, .endLineWithLineFeed])
        let text = "-----BEGIN AGE ENCRYPTED FILE-----\n\(body)\n-----END AGE ENCRYPTED FILE-----"
        return Array((crlf ? text.replacingOccurrences(of: "\n", with: "\r\n") : text).utf8)
    }

    @Test func theSpecificationsIdentityHasItsRecipient() throws {
        let secret = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX"
        let recipient = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj"
        #expect(try #require(AgeIdentity(parsing: Array(secret.utf8)[...])).recipient == AgeRecipient(recipient))
        let slips = [
            recipient.replacing("zvk", with: "zvq"), recipient.replacing("zvk", with: "ZVK"), secret, "age1", "",
        ]
        #expect(slips.compactMap(AgeRecipient.init).isEmpty)
    }

    @Test(arguments: [0, 1, chunk - 1, chunk, chunk + 1, 2 * chunk])
    func anyRangeReadsBackInBothForms(size: Int) throws {
        let plain = noise(size)
        let sealed = try seal(plain)
        for form in [sealed, armour(sealed), Array(" \n".utf8) + armour(sealed, crlf: true) + "\r\n\n".utf8] {
            #expect(try open(form) == plain)
            #expect(try open(form, range: 65_000..<66_000) == Array(plain.dropFirst(65_000).prefix(1000)))
        }
    }

    @Test func everyAlteredByteAndEveryCutIsNoticed() throws {
        let sealed = try seal(noise(20))
        for form in [sealed, armour(sealed)] {
            for position in form.indices {
                #expect(throws: AgeError.self, "cut at \(position)") { try open(Array(form[..<position])) }
                for bit: UInt8 in [0x01, 0x10, 0x80] {
                    var altered = form
                    altered[position] ^= bit
                    #expect(throws: AgeError.self, "byte \(position)") { try open(altered) }
                }
            }
        }
    }

    @Test func chunksCannotBeMovedDroppedOrAdded() throws {
        let sealed = try seal(noise(3 * Self.chunk))
        let start = sealed.count - 3 * Self.sealedChunk
        let chunks = (0..<3).map { Array(sealed[(start + $0 * Self.sealedChunk)...].prefix(Self.sealedChunk)) }
        for order in [[1, 0, 2], [0, 2], [0, 1], [0, 0, 2], [0, 1, 2, 2], []] {
            #expect(throws: AgeError.damagedPayload) { try open(sealed[..<start] + order.flatMap { chunks[$0] }) }
        }
        #expect(throws: AgeError.damagedPayload) { try open(sealed + [0]) }
        #expect(throws: AgeError.damagedPayload) { try open(handmade(chunks: [noise(Self.chunk), []])) }
    }

    @Test func unknownStanzasArePassedOverButCoveredByTheMAC() throws {
        let file = try handmade(before: [0, 48, 100].map { .init(arguments: ["other", "x"], body: noise($0)) })
        #expect(try open(file) == [7])
        #expect(throws: AgeError.damagedHeader) { try open(file.replacing("-> other x\n\n".utf8, with: [])) }
        #expect(throws: AgeError.wrongKey) { try parse(file).open(with: .identities([AgeIdentity(.random())])) }
    }

    @Test func malformedStanzasAreRefused() throws {
        let stanzas: [AgeHeader.Stanza] = [
            .init(type: "X25519", value: [UInt8](repeating: 0, count: 32), body: noise(32)),
            .init(type: "X25519", value: noise(31), body: noise(32)),
            .init(type: "X25519", value: noise(32), body: noise(33)),
            .init(type: "X25519", value: noise(32), others: ["more"], body: noise(32)),
            .init(arguments: ["X25519"], body: noise(32)),
            .init(arguments: ["other", ""], body: []),
            .init(type: "scrypt", value: noise(16), others: ["10"], body: noise(32)),
        ]
        for stanza in stanzas { #expect(throws: AgeError.damagedHeader) { try open(handmade(before: [stanza])) } }
    }

    @Test func workAndSizeAreBoundedBeforeAnyKeyIsTried() throws {
        func header(workFactor: String) -> [UInt8] {
            let stanza = AgeHeader.Stanza(type: "scrypt", value: noise(16), others: [workFactor], body: noise(32))
            return AgeHeader([stanza], fileKey: AgeFileKey()).bytes
        }
        #expect(try parse(header(workFactor: "20")).takesPassword)
        for factor in ["21", "64"] { #expect(throws: AgeError.excessiveWork) { try parse(header(workFactor: factor)) } }
        for factor in ["0", "-1", "010", "+10", "99999999999999999999"] {
            #expect(throws: AgeError.damagedHeader) { try parse(header(workFactor: factor)) }
        }
        let other = AgeHeader.Stanza(arguments: ["other"], body: [])
        #expect(try open(handmade(before: Array(repeating: other, count: 255))) == [7])
        #expect(throws: AgeError.oversizedHeader) { try parse(handmade(before: Array(repeating: other, count: 256))) }
        #expect(throws: AgeError.oversizedHeader) {
            try parse(handmade(before: [.init(arguments: ["other"], body: noise(400_000))]))
        }
        #expect(throws: AgeError.unknownVersion) { try parse(Array("age-encryption.org/v2\n".utf8)) }
    }
}
