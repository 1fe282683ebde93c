// Makes one call whose outcome depends on the process or its environment, and prints it after any other output.
//   PlatformProbe store ID SECRET | secret ID | remove ID | impatient ID
//   PlatformProbe tpm ADDRESS
//   PlatformProbe buses | traced | libraries
import CofferCrypto
import CofferPlatform
import CofferStore
import Glibc

func perform(_ job: String, _ arguments: [String]) throws -> String {
    let id = Array(arguments.first?.utf8 ?? "".utf8)
    switch job {
    case "store":
        guard let secret = [UInt8](hex: arguments[1].utf8).flatMap({ SecretKey(copying: $0) }) else { exit(2) }
        try Keyring(id: id).store(secret)
    case "secret": return try Keyring(id: id).secret().bytes.withBytes { Array($0).hex }
    case "remove": try Keyring(id: id).remove()
    case "impatient": _ = try Keyring(id: id, answerSeconds: 1).secret()
    case "tpm":
        let tpm = TPM(address: arguments[0])
        _ = try tpm.secret(at: tpm.store(.random(), auth: .random()), auth: .random())
    case "buses": return "\(LockSignals().descriptors.count)"
    case "traced": return "\(try Machine.isTraced())"
    case "libraries":
        return String(
            decoding: try Disk.real.contents(of: FilePath("/proc/self/maps"), limit: 1 << 20) ?? [], as: UTF8.self)
    default: exit(2)
    }
    return "done"
}

dup2(STDOUT_FILENO, STDERR_FILENO)
do {
    print(try perform(CommandLine.arguments[1], Array(CommandLine.arguments.dropFirst(2))), terminator: "")
} catch let error as PlatformError {
    print("\(error.cause): \(error)", terminator: "")
}
