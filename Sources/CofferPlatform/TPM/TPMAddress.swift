import CofferStore
import Glibc

/// A TCTI string that is safe to take from a file: it can name only a TPM on this machine.
///
/// tpm2-tss itself would also run a command, load any library, write to any file or connect to any host.
struct TPMAddress: Equatable {
    private let kind: String
    let options: String

    /// Spelled out, since the loader would try a bare name as a file first, and its defaults for an empty one.
    var library: String { "libtss2-tcti-\(kind).so.0" }

    init(_ text: String) throws {
        let parts = text.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
        (kind, options) = (String(parts.first ?? ""), String(parts.dropFirst().first ?? ""))
        guard text.utf8.allSatisfy({ (0x20..<0x7f).contains($0) }), Self.allows(options, for: kind) else {
            throw PlatformError(
                .other, "a TPM's address must be device:PATH, tabrmd, or swtpm: or mssim: on loopback or a socket")
        }
    }

    /// Throws if the address names a file that is no TPM, or one that this user cannot use.
    func checkDevice() throws {
        guard kind == "device" else { return }
        guard let path = FilePath(options).resolved?.description else {
            throw PlatformError(.unreachable, "there is no TPM at \(options)")
        }
        let isTPM = ["/dev/tpmrm", "/dev/tpm"].contains { path.hasPrefix($0) && UInt(path.dropFirst($0.count)) != nil }
        guard isTPM else { throw PlatformError(.other, "\(options) is not a TPM") }
        guard access(path, R_OK | W_OK) == 0 else {
            throw PlatformError(.unreachable, "this user may not use \(options); that usually takes the group tss")
        }
    }

    private static func allows(_ options: String, for kind: String) -> Bool {
        // An empty pair, or one with a second equals sign, stays in the list as nil, and fails it.
        let pairs = options.split(separator: ",", omittingEmptySubsequences: false).map { pair in
            let sides = pair.split(separator: "=", omittingEmptySubsequences: false)
            return sides.count == 2 ? (key: sides[0], value: sides[1]) : nil
        }
        switch kind {
        case "device":
            return options.hasPrefix("/")
        case "tabrmd":
            return options.isEmpty || pairs.allSatisfy { $0?.key == "bus_name" || $0?.key == "bus_type" }
        case "swtpm", "mssim":
            return pairs.allSatisfy { pair in
                guard let (key, value) = pair else { return false }
                return key == "host" && ["127.0.0.1", "::1", "localhost"].contains(value)
                    || key == "port" && UInt16(value) ?? 0 > 0 || key == "path" && value.hasPrefix("/")
            }
        default:
            return false
        }
    }
}
