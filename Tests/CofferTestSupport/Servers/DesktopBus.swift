import Foundation

/// A new `dbus-daemon` on a Unix socket, which can stand for the session bus, the system bus or both.
package final class DesktopBus: Sendable {
    package let address: String
    private let bus: ServerProcess
    private let keyring: ServerProcess?

    /// The keyring is GNOME's, unlocked and empty. Nothing is started on demand, so it cannot ask for a password.
    package init(withKeyring: Bool) throws {
        bus = try ServerProcess.start { folder in
            let settings = """
                <busconfig>
                  <listen>unix:path=\(folder["bus"])</listen>
                  <auth>EXTERNAL</auth>
                  <policy context="default">
                    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
                  </policy>
                </busconfig>
                """
            return ServerProcess.Plan(arguments: [
                try ServerProcess.require("dbus-daemon"), "--nofork", "--nosyslog", "--print-address",
                "--config-file", try folder.write("settings", settings),
            ])
        } isReady: {
            try contents(of: $0["log"]).holds(",guid=".utf8)
        }
        address = "unix:path=\(bus.folder["bus"])"
        keyring = withKeyring ? try Self.startKeyring(on: address) : nil
    }

    /// Says what a screen saver says on the session bus.
    package func lockScreen() throws {
        try send("--type=signal", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver.ActiveChanged", "boolean:true")
    }

    /// Says what logind says on the system bus.
    package func suspend() throws { try logind("sleep", "true") }

    package func lockKeyring() throws {
        try send(
            "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.Lock", "array:objpath:/org/freedesktop/secrets/collection/login")
    }

    /// The keyring's file, as it is on the disk.
    package func keyringFile() throws -> [UInt8] {
        try keyring.map { try contents(of: $0.folder[".local/share/keyrings/login.keyring"]) } ?? []
    }

    package func stop() {
        keyring?.stop()
        bus.stop()
    }

    /// Runs `dbus-send`.
    package func send(_ arguments: String...) throws {
        _ = try Peer.run(["dbus-send", "--bus=\(address)"] + arguments)
    }

    /// Runs `Tests/Fixtures/logind.py`.
    package func logind(_ arguments: String...) throws {
        let script = URL(fileURLWithPath: #filePath + "/../../../Fixtures/logind.py").standardized.path
        _ = try Peer.run(["/usr/bin/python3", script, address] + arguments)
    }

    private static func startKeyring(on address: String) throws -> ServerProcess {
        try ServerProcess.start { folder in
            try folder.write("password", "login password")
            return ServerProcess.Plan(arguments: [
                "env", "DBUS_SESSION_BUS_ADDRESS=\(address)", "DBUS_SYSTEM_BUS_ADDRESS=\(address)",
                "XDG_RUNTIME_DIR=\(folder.path)", "bash", "-c", #"exec "$@" <password"#, "keyring",
                try ServerProcess.require("gnome-keyring-daemon"), "--foreground", "--unlock", "--components=secrets",
            ])
        } isReady: { _ in
            let reply = try? Peer.run([
                "bash", "-c", #""$@" 2>&1"#, "ask", "dbus-send", "--bus=\(address)", "--print-reply",
                "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
                "org.freedesktop.Secret.Service.ReadAlias", "string:default",
            ])
            return reply?.holds("collection/login".utf8) == true
        }
    }
}
