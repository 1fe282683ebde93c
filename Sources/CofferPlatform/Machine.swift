import CofferStore
import Glibc

/// What the kernel says about this process and the network that it is on.
package enum Machine {
    /// Whether a debugger or tracer is attached to any thread at this moment.
    package static func isTraced() throws -> Bool {
        let tracers: [Int?]
        do {
            let folder = FilePath("/proc/self/task")
            tracers = try Disk.real.list(folder).compactMap { try status(of: folder / $0) }.map(tracer)
        } catch let error as SystemError {
            throw PlatformError(.unreachable, error.description)
        }
        guard !tracers.isEmpty, !tracers.contains(nil) else {
            throw PlatformError(.unreachable, "/proc does not say whether this process is traced")
        }
        return tracers.contains { $0 != 0 }
    }

    /// The hardware addresses of the IPv4 default routes' gateways, as in `aa:bb:cc:dd:ee:ff`.
    ///
    /// It sends nothing, so a gateway that the kernel has not spoken to is left out. Any network can claim any address.
    package static func gateways() -> [String] {
        // Tables that cannot be read name no gateway.
        guard let routes = try? text(of: FilePath("/proc/net/route")),
            let neighbours = try? text(of: FilePath("/proc/net/arp"))
        else { return [] }
        return gateways(routes: routes, neighbours: neighbours)
    }

    /// Sorted, and each once.
    static func gateways(routes: String, neighbours: String) -> [String] {
        let (upWithGateway, complete): (UInt32, UInt32) = (0x3, 0x2)
        let hops = rows(of: routes).compactMap { row -> [Substring]? in
            guard row.count >= 8, row[1] == "00000000", row[7] == "00000000",
                let flags = UInt32(row[3], radix: 16), flags & upWithGateway == upWithGateway,
                let gateway = UInt32(row[2], radix: 16)
            else { return nil }
            // The kernel prints the address's bytes as a number in this machine's byte order.
            return [row[0], withUnsafeBytes(of: gateway) { $0.map { String($0) } }.joined(separator: ".")[...]]
        }
        let addresses = rows(of: neighbours).compactMap { row -> String? in
            guard row.count >= 6, hops.contains([row[5], row[0]]),
                let flags = UInt32(row[2].dropFirst(2), radix: 16), flags & complete != 0
            else { return nil }
            let address = row[3].lowercased()
            let bytes = address.split(separator: ":").map { [UInt8](hex: $0.utf8) }
            let isValid = bytes.count == 6 && bytes.allSatisfy { $0?.count == 1 } && bytes.contains { $0 != [0] }
            return isValid ? address : nil
        }
        return Set(addresses).sorted()
    }

    static func tracer(inStatus text: String) -> Int? {
        rows(of: text).first { $0.count == 2 && $0[0] == "TracerPid:" }.flatMap { Int($0[1]) }
    }

    /// Nil for a thread that has ended since it was listed.
    private static func status(of thread: FilePath) throws -> String? {
        do {
            return try text(of: thread / "status")
        } catch let error as SystemError where error.code == ESRCH {
            return nil
        }
    }

    private static func text(of path: FilePath) throws -> String? {
        try Disk.real.contents(of: path, limit: 1 << 24).map { String(decoding: $0, as: UTF8.self) }
    }

    private static func rows(of text: String) -> [[Substring]] {
        text.utf8.split(separator: UInt8(ascii: "\n")).map { Substring($0).split(whereSeparator: \.isWhitespace) }
    }
}
