import CofferCrypto
import CofferPlatform
import CofferTestSupport

/// All that `PlatformProbe` and its libraries print, when it runs with only the given environment.
func probe(_ arguments: String..., environment: [String] = [], under wrapper: [String] = []) throws -> String {
    let command = ["-i"] + environment + wrapper + ["\(Programs.folder)/PlatformProbe"] + arguments
    return String(decoding: try Peer.run(command), as: UTF8.self)
}

/// Nil if the call succeeds.
func failure<Result>(of call: () throws -> Result) throws -> PlatformError? {
    do {
        _ = try call()
        return nil
    } catch let error as PlatformError {
        return error
    }
}

extension SecretKey {
    var array: [UInt8] { bytes.withBytes { Array($0) } }
}
