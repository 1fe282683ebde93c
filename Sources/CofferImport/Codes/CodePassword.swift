import CUTF8Proc
import CofferCrypto
import CofferKit
import Glibc

/// The password of an authenticator's file. Unlike a `Passphrase` it keeps the bytes as they were typed, since most
/// apps do. It cannot be printed or read back.
public struct CodePassword: Sendable {
    let typed: SecretBytes

    /// Takes the text's UTF-8 as it is.
    public init(_ text: String) { typed = SecretBytes(copying: text.utf8) }

    /// Takes any bytes.
    public init(bytes: [UInt8]) { typed = SecretBytes(copying: bytes) }

    /// Unicode's NFC, which is what phone keyboards type. Nil if the bytes are not UTF-8.
    var composed: SecretBytes? { normalised(UTF8PROC_COMPOSE) }

    /// As typed, then NFC, then NFD, without repeats: the keyboard that made a file may encode accents another way.
    var spellings: [SecretBytes] {
        [composed, normalised(UTF8PROC_DECOMPOSE)].reduce(into: [typed]) { spellings, next in
            if let next, !spellings.contains(next) { spellings.append(next) }
        }
    }

    /// The first result that is not nil, of the keys of all the spellings.
    func open<Plain>(with function: ForeignKDF, _ attempt: (SecretKey) -> Plain?) throws -> Plain? {
        for spelling in spellings {
            if let plain = attempt(try function.key(from: spelling)) { return plain }
        }
        return nil
    }

    /// For a format in which a wrong password looks the same as damage.
    func open(_ message: GCMMessage, with function: ForeignKDF, associated: [UInt8] = []) throws -> [UInt8] {
        guard let plain = try open(with: function, { message.open(under: $0, associated: associated) }) else {
            throw CofferError.wrongPasswordOrDamage
        }
        return plain
    }

    private func normalised(_ form: utf8proc_option_t) -> SecretBytes? {
        guard typed.count > 0 else { return typed }
        var output: UnsafeMutablePointer<UInt8>?
        let length = typed.withBytes {
            utf8proc_map(
                $0.baseAddress?.assumingMemoryBound(to: UInt8.self), $0.count, &output,
                utf8proc_option_t(UTF8PROC_STABLE.rawValue | form.rawValue))
        }
        guard length >= 0, let output else { return nil }
        defer {
            explicit_bzero(output, length)
            free(output)
        }
        return SecretBytes(copying: UnsafeBufferPointer(start: output, count: length))
    }
}
