import CofferStore
import Glibc

extension Request {
    /// Whether this process's user holds the other end of an IPv4 connection on loopback. False if that cannot be told.
    package var isFromOwnUser: Bool {
        guard let theirs = end(getpeername), let ours = end(getsockname),
            let table = try? Disk.real.contents(of: FilePath("/proc/net/tcp"), limit: 64 << 20)
        else { return false }
        return table.split(separator: 0x0a).contains { line in
            // The columns are the local end, the remote end, the user and the inode, which is 0 once it is closed.
            let columns = line.split(separator: 0x20).map { String(decoding: $0, as: UTF8.self) }
            return columns.count > 9 && columns[1] == theirs && columns[2] == ours && uid_t(columns[7]) == geteuid()
                && columns[9] != "0"
        }
    }

    /// One end of the connection, spelt as the kernel's table has it.
    private func end(
        _ name: (Int32, UnsafeMutablePointer<sockaddr>?, UnsafeMutablePointer<socklen_t>?) -> Int32
    ) -> String? {
        var (address, length) = (sockaddr(), socklen_t(MemoryLayout<sockaddr>.size))
        guard name(socket, &address, &length) == 0, address.sa_family == AF_INET else { return nil }
        let four = unsafeBitCast(address, to: sockaddr_in.self)
        let host = withUnsafeBytes(of: four.sin_addr.s_addr.bigEndian) { [UInt8]($0) }
        return "\(host.hex):\(withUnsafeBytes(of: four.sin_port) { [UInt8]($0) }.hex)".uppercased()
    }
}
