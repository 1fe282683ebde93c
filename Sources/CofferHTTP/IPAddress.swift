import Glibc

/// An IPv6 address, or an IPv4 address as IPv6 maps it.
package struct IPAddress: Sendable, Hashable {
    static let unspecified = IPAddress(bits: 0)
    private static let mapping: UInt128 = 0xffff << 32

    let bits: UInt128

    init(bits: UInt128) { self.bits = bits }

    /// Reads the numeric form, with no brackets or port.
    package init?(_ text: String) {
        var (four, six) = (in_addr(), in6_addr())
        if inet_pton(AF_INET, text, &four) == 1 {
            self.init(four)
        } else if inet_pton(AF_INET6, text, &six) == 1 {
            self.init(six)
        } else {
            return nil
        }
    }

    init(socketAddress address: UnsafeRawPointer) {
        switch Int32(address.loadUnaligned(as: sa_family_t.self)) {
        case AF_INET: self.init(address.loadUnaligned(as: sockaddr_in.self).sin_addr)
        case AF_INET6: self.init(address.loadUnaligned(as: sockaddr_in6.self).sin6_addr)
        default: self = .unspecified
        }
    }

    private init(_ address: in_addr) { bits = Self.mapping | UInt128(UInt32(bigEndian: address.s_addr)) }

    private init(_ address: in6_addr) {
        bits = withUnsafeBytes(of: address) { UInt128(bigEndian: $0.loadUnaligned(as: UInt128.self)) }
    }

    private var isVersion4: Bool { bits >> 32 == Self.mapping >> 32 }
    package var isLoopback: Bool { isVersion4 ? bits >> 24 & 255 == 127 : bits == 1 }

    /// What limits count as one client: an IPv4 address, or the /64 that an IPv6 subscriber is given.
    package var subscriber: IPAddress { isVersion4 ? self : IPAddress(bits: (bits >> 64) << 64) }
}

package struct IPNetwork: Sendable {
    private let address: IPAddress
    private let hostBits: Int

    /// Reads an address, with or without `/LENGTH`.
    package init?(_ text: String) {
        let (parts, width) = (
            text.split(separator: "/", omittingEmptySubsequences: false), text.contains(":") ? 128 : 32
        )
        guard parts.count <= 2, let address = IPAddress(String(parts[0])),
            let length = parts.count == 2 ? Int(parts[1]) : width, (0...width).contains(length)
        else { return nil }
        (self.address, hostBits) = (address, width - length)
    }

    package func contains(_ other: IPAddress) -> Bool { other.bits >> hostBits == address.bits >> hostBits }
}

extension [IPNetwork] {
    package func contains(_ address: IPAddress) -> Bool { contains { $0.contains(address) } }
}
