import Glibc

/// An IPv4 address of this machine, and the interface that has it.
struct NetworkInterface {
    /// How the names of container bridges and tunnels begin. A device next to this one is rarely behind them.
    private static let virtualNames = [
        "docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman", "tun", "tap", "wg",
        "tailscale", "zt",
    ]

    let name: String
    let host: String

    /// Those that are running, without loopback. Asking sends nothing.
    static var all: [NetworkInterface] {
        var found: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&found) == 0, let first = found else { return [] }
        defer { freeifaddrs(first) }
        return sequence(first: first) { $0.pointee.ifa_next }.map(\.pointee).compactMap { entry in
            guard Int(entry.ifa_flags) & (IFF_RUNNING | IFF_LOOPBACK) == IFF_RUNNING,
                let raw = entry.ifa_addr, raw.pointee.sa_family == AF_INET,
                let address = NetworkAddress(raw, length: socklen_t(MemoryLayout<sockaddr_in>.size))
            else { return nil }
            return NetworkInterface(name: String(cString: entry.ifa_name), host: address.host)
        }
    }

    static func likeliestHost(among interfaces: [NetworkInterface]) -> String {
        interfaces.min { $0.rank < $1.rank }?.host ?? "127.0.0.1"
    }

    /// Lower is likelier: real before virtual, then private ranges before public ones, and self-assigned ones last.
    private var rank: (Int, Int) {
        let isPrivate = (["192.168.", "10."] + (16...31).map { "172.\($0)." }).contains(where: host.hasPrefix)
        let isVirtual = Self.virtualNames.contains(where: name.hasPrefix)
        return (isVirtual ? 1 : 0, isPrivate ? 0 : host.hasPrefix("169.254.") ? 2 : 1)
    }
}
