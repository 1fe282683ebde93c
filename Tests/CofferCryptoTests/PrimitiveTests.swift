import CofferStore
import Testing

@testable import CofferCrypto

struct PrimitiveTests {
    @Test func hkdfAgreesWithRFC5869WithAndWithoutASalt() {
        func derive(salt: [UInt8], info: [UInt8]) -> String {
            var output = [UInt8](repeating: 0, count: 42)
            let material = SecretBytes(copying: [UInt8](repeating: 0x0b, count: 22))
            output.withUnsafeMutableBytes { HKDF.derive(from: material, salt: salt, info: info, into: $0) }
            return output.hex
        }
        #expect(
            derive(salt: Array(0...12), info: Array(0xf0...0xf9)).hasPrefix(
                "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c"))
        #expect(derive(salt: [], info: []).hasPrefix("8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879e"))
    }

    @Test func hmacAgreesWithRFC4231() throws {
        // HMAC pads a short key with zeros, so this is the key of the first test case.
        let key = try #require(SecretKey(copying: [UInt8](repeating: 0x0b, count: 20) + repeatElement(0, count: 12)))
        #expect(HMAC.tag(for: Array("Hi There".utf8), under: key).hex.hasPrefix("b0344c61d8db38535ca8afceaf0bf12b"))
    }

    @Test func costsOutsideTheFloorAndCeilingAreRefused() {
        #expect(Argon2id(mebibytes: 64, passes: 2) != nil)
        for (memory, passes) in [(63, 3), (4097, 3), (256, 1), (256, 17), (-1, 3)] {
            #expect(Argon2id(mebibytes: memory, passes: passes) == nil)
        }
    }

    @Test func aKeyCannotBePrintedOrDumped() throws {
        let key = try #require(SecretKey(copying: [UInt8](repeating: 171, count: 32)))
        var text = "\(key) \(String(reflecting: key))"
        dump(key, to: &text)
        #expect(text.contains("<secret>") && !text.contains("171") && !text.contains("0x"))
    }
}
