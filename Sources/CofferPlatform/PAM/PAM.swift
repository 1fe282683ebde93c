import CPAM
import CofferCrypto
import CofferStore
import Glibc

/// The machine's own check of who is there, such as by fingerprint or login password.
package enum PAM {
    package enum Message: Sendable, Equatable {
        /// A question whose answer must not be shown.
        case secret(String)
        case visible(String)
        /// Something to show. What is returned for it is ignored.
        case notice(String)
    }

    /// Checks that the process's real user is there, and throws `.refused` if not.
    ///
    /// `service` is a name, or the absolute path of a service file. `converse` returns nil to give up, which fails
    /// the check whatever else the service would accept.
    package static func authenticate(service: String, converse: (Message) -> [UInt8]?) throws {
        let (service, user) = (try PAMService(service), try userName())
        let outcome = withoutActuallyEscaping(converse) { converse in
            let conversation = Conversation(converse)
            defer { extendLifetime(conversation) }
            return service.name.withCString { name in
                service.folder.withCString { folder in
                    user.withUnsafeBufferPointer { user in
                        guard let user = user.baseAddress else { return coffer_pam_outcome.broken }
                        return coffer_pam_authenticate(
                            coffer_pam_request(
                                service: name, folder: folder, user: user, checks_account: service.checksAccount,
                                context: Unmanaged.passUnretained(conversation).toOpaque(),
                                converse: { Unmanaged<Conversation>.fromOpaque($0).takeUnretainedValue().ask($1, $2) }))
                    }
                }
            }
        }
        switch outcome {
        case .passed: return
        case .no_library: throw PlatformError(missing: .pam)
        case .refused: throw PlatformError(.refused, "the system did not confirm that it is you")
        case .unavailable:
            throw PlatformError(.refused, "the PAM service \(service.name) cannot reach what it checks with")
        case .broken: throw PlatformError(.other, "the PAM service \(service.name) is not set up right")
        }
    }

    /// With its terminator.
    private static func userName() throws -> [CChar] {
        var room = [CChar](repeating: 0, count: 1 << 16)
        return try room.withUnsafeMutableBufferPointer { room in
            var (entry, found) = (passwd(), UnsafeMutablePointer<passwd>?.none)
            guard let start = room.baseAddress, getpwuid_r(getuid(), &entry, start, room.count, &found) == 0,
                found != nil, let name = entry.pw_name
            else { throw PlatformError(.other, "this user has no name, which PAM needs") }
            return Array(UnsafeBufferPointer(start: name, count: strlen(name) + 1))
        }
    }
}

private final class Conversation {
    private let converse: (PAM.Message) -> [UInt8]?

    init(_ converse: @escaping (PAM.Message) -> [UInt8]?) { self.converse = converse }

    /// An answer that PAM wipes and frees.
    func ask(_ style: coffer_pam_style, _ text: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>? {
        let text = String(cString: text)
        var answer: [UInt8]?
        defer { answer?.wipe() }
        switch style {
        case .secret: answer = converse(.secret(text))
        case .visible: answer = converse(.visible(text))
        case .notice: _ = converse(.notice(text))
        }
        return answer?.withUnsafeBytes { bytes in
            // PAM would check only what comes before a zero byte.
            guard !bytes.contains(0), let copy = calloc(bytes.count + 1, 1) else { return nil }
            UnsafeMutableRawBufferPointer(start: copy, count: bytes.count).copyMemory(from: bytes)
            return copy.assumingMemoryBound(to: CChar.self)
        }
    }
}
