import CofferStore
import Glibc

/// The address of a message bus on a Unix socket. Other transports start programs or leave the machine.
package struct BusAddress: Sendable {
    let text: String

    /// Nil unless every alternative in the address is a Unix socket.
    package init?(_ text: String) {
        let alternatives = text.utf8.split(separator: UInt8(ascii: ";"))
        guard !alternatives.isEmpty, alternatives.allSatisfy({ $0.starts(with: "unix:".utf8) }) else { return nil }
        self.text = text
    }

    static var system: BusAddress? {
        BusAddress(variable("DBUS_SYSTEM_BUS_ADDRESS") ?? "unix:path=/run/dbus/system_bus_socket")
    }

    /// Looks where GLib does, and is nil wherever GLib would go on to start a bus.
    static var session: BusAddress? {
        if let text = variable("DBUS_SESSION_BUS_ADDRESS") { return BusAddress(text) }
        guard let folder = variable("XDG_RUNTIME_DIR"), folder.hasPrefix("/") else { return nil }
        let path = FilePath(folder) / "bus"
        var status = stat()
        guard stat(path.description, &status) == 0, status.st_mode & S_IFMT == S_IFSOCK, status.st_uid == geteuid()
        else { return nil }
        return BusAddress("unix:path=" + path.bytes.map { "%" + [$0].hex }.joined())
    }

    private static func variable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }
}
