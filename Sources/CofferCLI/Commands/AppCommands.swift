import CofferJSON
import CofferKit
import CofferPeers
import CofferStore
import CofferSync
import CofferWeb
import Glibc

extension Option {
    fileprivate static let port = Option("port", "N", "The port on 127.0.0.1, instead of a free one")
    fileprivate static let noOpen = Option("no-open", flag: "Only print the address, and start no browser")
    fileprivate static let phoneAddress = Option(
        listen.name, "HOST:PORT", "Where a phone or a new device is listened for, instead of on every interface")
    fileprivate static let codes = Option("codes", flag: "Show codes instead: those that are named, or else all")
}

/// The app in the browser, and the page for a phone.
extension Command {
    static let ui = Command(
        name: "ui", summary: "Open Coffer in the browser",
        details: """
            It serves the app to this computer alone, until Ctrl-C. The address has a token that is new each
            time: whoever has it can use the vault while it is unlocked.
            """,
        options: [.port, .noOpen, .phoneAddress], examples: ["coffer ui", "coffer ui --port 8420 --no-open"]
    ) { call in
        let (vault, port) = (try call.vault(), try call.arguments.count(.port) ?? 0)
        guard port <= 65_535 else { throw call.arguments.misuse("a port is from 0 to 65535") }
        let app = try WebApp(vault, port: port, listeningAddress: call.phoneAddress()) {
            _ = try call.startAgent(holding: $0, idle: nil)
        }
        try app.open(call.passphraseFile == nil || !vault.exists() ? nil : vault.unlock(call.passphrase()))
        try call.monitored { monitor in
            call.output(["url": JSON(app.url)]) { call.console.print(app.url) }
            try call.console.flush()
            call.console.say("Coffer is at that address until Ctrl-C.")
            if !call.arguments.has(.noOpen) { call.openBrowser(at: app.oneTimeURL()) }
            app.run(until: monitor.isCancelled)
        }
        return .done
    }

    static let receive = Command(
        name: "receive", operands: "[NAME…]", summary: "Take files from a phone on the same network, or show it codes",
        details: """
            The address works once. The phone warns of the certificate, which is made for this one time:
            compare its fingerprint. It stops on a lock, a change of mode, or 5 idle minutes.
            """,
        options: [.codes, .phoneAddress], examples: ["coffer receive", "coffer receive --codes github bank"]
    ) { call in
        let (names, console) = (call.arguments.words, call.console)
        guard call.arguments.has(.codes) || names.isEmpty else { throw call.arguments.misuse("names go with --codes") }
        let (address, space) = (try call.phoneAddress(), try call.space())
        let stored = Shared<[Item.ID]>([])
        let offer: Receiver.Offer =
            try call.arguments.has(.codes)
            ? .codes(
                (names.isEmpty
                    ? space.codes().filter { !$0.item.marks.contains(.privileged) }
                    : names.map { try space.code(named: $0) }).map(\.item.id))
            : .upload { items in
                for item in items { console.say("Received \(item.label).") }
                stored.update { $0 += items.map(\.id) }
            }
        let lock = try ClipboardSocket(listeningFor: space.vault)
        defer { lock.close(isCleared: true) }
        let receiver = try Receiver(offer, of: space, on: address) {
            call.lease.value?.hasEnded == true || lock.isAsked
        }
        try call.monitored { monitor in
            call.output(["url": JSON(receiver.url), "fingerprint": JSON(receiver.fingerprint)]) {
                console.print(receiver.url)
            }
            if console.isTerminal, !call.wantsJSON {
                console.print(try space.vault.draw(.init(format: "qr", text: receiver.url)))
            }
            try console.flush()
            console.say(
                "Open that address on the phone. Its certificate's SHA-256 fingerprint must be:\n\(receiver.fingerprint)"
            )
            let reading = Monitor { _ in
            } isCancelled: {
                monitor.isCancelled() || receiver.whyEnded != nil
            }
            while !reading.isCancelled() {
                usleep(200_000)
                let ids = stored.update { ids in
                    defer { ids = [] }
                    return ids
                }
                if !ids.isEmpty { _ = try space.readNew(ids, monitor: reading) }
            }
        }
        console.say(
            "Stopped\(receiver.whyEnded.map { ", since \($0)" } ?? "").\(receiver.received == 0 ? "" : " `coffer read` reads what is still unread.")"
        )
        return .done
    }
}

extension Invocation {
    fileprivate func phoneAddress() throws -> NetworkAddress? {
        try arguments.text(.phoneAddress).map(NetworkAddress.init(peer:))
    }

    fileprivate func openBrowser(at url: String) {
        let hasDesktop = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].contains { Self.environment($0) != nil }
        guard hasDesktop, let opener = Subprocess.locate("xdg-open"),
            (try? DetachedProcess.start([opener, FilePath(url)])) != nil
        else { return console.say("No browser could be started, so open it yourself.") }
    }
}
