import CofferHTTP
import CofferPeers
import CofferStore

/// What `serve` was asked for, apart from its storage.
struct Settings: Sendable {
    enum MailAddress {
        case tcp(NetworkAddress)
        case unix(FilePath)
    }

    let address: NetworkAddress
    /// The ways to write the host of `--url`.
    let hosts: Set<String>?
    let tls: (certificate: String, key: String)?
    let monitors: [IPNetwork]
    let lmtp: MailAddress?
    let mailDomain: String?
    let authservID: String?
    let accountRate: Int
    let addressRate: Int
    let guessRate: Int
    let graceSeconds: Int
    let limits: HTTPLimits

    init(_ arguments: Arguments) throws {
        let pairs: [(Option, Option)] = [
            (.certificate, .key), (.key, .certificate), (.lmtp, .mailDomain), (.authservID, .lmtp),
        ]
        for (option, needed) in pairs { try arguments.require(needed, with: option) }
        address = try arguments.value(.listen) { NetworkAddress($0) }
        hosts = try arguments.all(.url, as: Self.hosts).first
        monitors = try arguments.all(.monitor, as: IPNetwork.init)
        lmtp = try arguments.all(.lmtp) {
            $0.contains("/") ? .unix(FilePath($0)) : NetworkAddress($0).map(MailAddress.tcp)
        }.first
        mailDomain = try arguments.all(.mailDomain) { NetworkAddress($0 + ":0")?.host.lowercased() }.first
        authservID = arguments[.authservID]
        accountRate = try arguments.value(.accountRate, as: Quantity.count)
        addressRate = try arguments.value(.addressRate, as: Quantity.count)
        guessRate = try arguments.value(.guessRate, as: Quantity.count)
        graceSeconds = try arguments.value(.grace, as: Quantity.seconds)
        var limits = try HTTPLimits(
            connections: arguments.value(.connections, as: Quantity.count),
            idleSeconds: arguments.value(.timeout, as: Quantity.seconds), connectionMemory: 32 << 10, block: 64 << 10)
        limits.connectionsPerAddress = try arguments.value(.addressConnections, as: Quantity.count)
        limits.proxies = try arguments.all(.proxy, as: IPNetwork.init)
        limits.slowestPace = 4 << 10
        self.limits = limits
        let pems = try [Option.certificate, .key].compactMap(arguments.contents).map {
            String(decoding: $0, as: UTF8.self)
        }
        tls = pems.count == 2 ? (pems[0], pems[1]) : nil
    }

    /// A client may leave out the port that the scheme implies.
    static func spellings(of address: NetworkAddress, isEncrypted: Bool) -> Set<String> {
        let (full, implied) = (address.description, isEncrypted ? ":443" : ":80")
        return full.hasSuffix(implied) ? [full, String(full.dropLast(implied.count))] : [full]
    }

    private static func hosts(of url: String) -> Set<String>? {
        let parts = (url.hasSuffix("/") ? url.dropLast() : url[...]).lowercased().split(separator: "://")
        guard parts.count == 2, let port = ["http": 80, "https": 443][parts[0]],
            let address = NetworkAddress(String(parts[1])) ?? NetworkAddress("\(parts[1]):\(port)")
        else { return nil }
        return spellings(of: address, isEncrypted: port == 443)
    }
}
