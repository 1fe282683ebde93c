import CofferHTTP
import CofferRelayMessages

/// Who sent a request, and to what name.
struct Origin {
    let address: IPAddress
    /// In lower case.
    let host: String
    /// Whether it came from this machine, and through no proxy that says so.
    let isLocal: Bool
    /// Whether it crossed a network without TLS, and not from a trusted proxy.
    let isExposed: Bool
}

/// How a node is reached: under which names, and through which proxies.
struct Front: Sendable {
    /// The values that the host may have. Nil allows any.
    let hosts: Set<String>?
    let proxies: [IPNetwork]
    let isEncrypted: Bool

    func origin(of request: Request) throws -> Origin {
        var (address, host) = (request.peer, request.header("Host"))
        let isProxy = proxies.contains(address)
        if isProxy {
            host = Self.list("X-Forwarded-Host", in: request).last ?? host
            // Each proxy adds its peer at the end. What comes before the first stranger is that stranger's word.
            for hop in Self.list("X-Forwarded-For", in: request).reversed() where proxies.contains(address) {
                guard let earlier = IPAddress(hop) else { throw RelayRefusal(.invalid, "X-Forwarded-For is malformed") }
                address = earlier
            }
        }
        let isForwarded = ["X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Forwarded"].contains {
            request.header($0) != nil
        }
        return Origin(
            address: address, host: host?.lowercased() ?? "", isLocal: request.peer.isLoopback && !isForwarded,
            isExposed: !isEncrypted && !isProxy && !request.peer.isLoopback)
    }

    /// The host is signed, so checking it keeps another relay from passing its requests on to this one.
    func check(_ origin: Origin) throws {
        guard !origin.host.isEmpty, hosts?.contains(origin.host) != false else {
            throw RelayRefusal(.invalid, "this relay does not answer to that host; its operator sets that with --url")
        }
        guard !origin.isExposed else { throw RelayRefusal(.forbidden, "this relay is reached through its proxy") }
    }

    private static func list(_ header: String, in request: Request) -> [String] {
        request.headers(header).flatMap { $0.split { ", \t".contains($0) } }.map(String.init)
    }
}
