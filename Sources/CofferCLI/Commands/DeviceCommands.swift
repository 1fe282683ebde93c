import CofferJSON
import CofferKit
import CofferPeers
import CofferStore
import CofferSync
import Glibc

extension Option {
    fileprivate static let via = Option("via", "REMOTE", "Pair only through this remote, and do not listen")
    fileprivate static let codeFile = Option(
        "code-file", "FILE", "Take the code from a file, instead of standard input", completion: .files)
    fileprivate static let hidden = Option("hidden", flag: "Join as a hidden space, beside those that this vault has")
    fileprivate static let deviceName = Option("name", "NAME", "What the other devices call this one")
}

/// Bringing a space to another device.
extension Command {
    static let deviceList = Command(
        name: "device ls", summary: "List the devices that hold this space", examples: ["coffer device ls"]
    ) { call in
        let devices = try call.space().devices()
        call.output(JSON(devices) { JSON($0) }) {
            call.console.printTable(
                devices.map { [String($0.id.prefix(8)), $0.name, $0.summary] }, heading: ["ID", "DEVICE", "STATE"])
        }
        return .done
    }

    static let devicePair = Command(
        name: "device pair", summary: "Show a one-time code with which another device can join",
        details: """
            The code lasts 15 minutes, and works over the local network or through any remote that is
            not a backup. You are shown the newcomer's name, and asked, before it gets anything.
            """,
        options: [.via, .listen], examples: ["coffer device pair", "coffer device pair --via dropbox"]
    ) { call in
        guard call.arguments.has(.yes) || Prompt() != nil else {
            throw call.arguments.misuse("with no terminal to ask on, add --yes")
        }
        let (vault, console) = (try call.vault(), call.console)
        try vault.requireReadable()
        let (space, phrase) = try vault.unlockWithPhrase(call.passphrase())
        _ = try call.attend(space)
        let host = try PairingHost(
            for: space, phrase: phrase, listener: call.pairingListener(), via: call.arguments.text(.via))
        let name = try call.monitored { monitor in
            try host.run(monitor: monitor) {
                call.output(["code": JSON(host.code.text)]) { console.print(host.code.text) }
                // The text is enough to pair by, so a missing worker costs only the picture.
                if console.isTerminal, !call.wantsJSON,
                    let image = try? vault.draw(.init(format: "qr", text: host.code.text))
                {
                    image.terminalLines.forEach(console.print)
                }
                try console.flush()
                let ways =
                    (host.code.address == nil ? [] : ["coffer device join"])
                    + host.remotes.map { "coffer device join --from <its \($0.name)>" }
                console.say(
                    "Within 15 minutes, give this code to the other device:\n  " + ways.joined(separator: "\n  "))
            } approve: { name in
                try call.arguments.has(.yes)
                    || Prompt()?.agrees(
                        to: "\"\(name.escaped())\" asks to join. It will be able to read everything. Let it?") == true
            }
        }
        console.say("\"\(name.escaped())\" has joined.")
        return .done
    }

    static let deviceJoin = Command(
        name: "device join", summary: "Join a space with the code that `device pair` shows",
        details: """
            In an empty vault this makes a new device, with a passphrase of its own. After a rotation it
            moves this device to the new key, with the changes that it made itself; the new phrase will
            do for that too, instead of a code.
            """,
        options: [
            .from, .credentialsFile, .codeFile, .phraseFile, .deviceName, .hidden, .sizeCap, .newPassphraseFile,
            .memory,
            .passes,
        ],
        examples: [
            "coffer device join", "coffer device join --from ~/Dropbox/Coffer --name laptop",
            "coffer device join --size-cap 20GB",
        ]
    ) { call in
        let (vault, source) = (try call.vault(), try call.arguments.text(.from).map(call.remote(at:)))
        let (cap, givenName) = (
            try call.arguments.text(.sizeCap).map(Setting.sizeCap.checked),
            try call.arguments.text(.deviceName).map(Setting.deviceName.checked)
        )
        if let source { try vault.requireOutside(source) }
        let isHidden = call.arguments.has(.hidden)
        let (isRejoining, cost) = (try vault.exists() && !isHidden, try call.cost(from: .standard) ?? .standard)
        if isHidden { try vault.requireReadable() } else if !isRejoining { try vault.requireRoomForNewVault() }
        let code = call.arguments.has(.phraseFile) ? nil : try call.pairingCode()
        guard code != nil || isRejoining else {
            throw call.arguments.misuse("with the phrase, a new device uses `coffer recover --from`")
        }
        let passphrase = try isRejoining ? call.passphrase() : call.newPassphrase(orCurrentFile: !isHidden)
        let old = try isRejoining ? call.attend(vault.unlock(passphrase)) : nil
        let identity = try old?.identity() ?? .random()
        let name = try givenName ?? old?.settings()[Setting.deviceName.name] ?? vault.surroundings.hostName()

        return try call.monitored { monitor in
            func accept(_ invitation: Invitation) throws -> Exit {
                let space = try call.switchingKeys(in: vault) {
                    guard isRejoining else {
                        return try vault.join(
                            invitation, as: identity, passphrase: passphrase, cost: cost, monitor: monitor)
                    }
                    let (space, carried) = try vault.rejoin(invitation, passphrase: passphrase, monitor: monitor)
                    call.console.say(
                        "This device has the new key, and brought along \(counted(carried, "change")) of its own.")
                    return space
                }
                return try call.finishing(in: space, sizeCap: cap) {
                    call.console.say(
                        "Joined. The space can be searched as soon as its text has arrived, before its originals.")
                    let report = try space.sync(monitor: monitor)
                    try space.requireComplete()
                    call.output(JSON(report)) {}
                    return call.console.tell(report) == .done && report.awaited == 0 ? .done : .partly
                }
            }
            guard let code else {
                var invitation = Invitation(phrase: try call.phrase())
                invitation.source = source
                return try accept(invitation)
            }
            let newcomer = PairingNewcomer(code, as: identity, named: name, in: vault, monitor: monitor)
            let remotes =
                try source.map { [$0] }
                ?? (code.address == nil ? old?.remotes().filter { !$0.isPeer && !$0.isBackup } : nil) ?? []
            call.console.say("Waiting for the other device to let \"\(name)\" in…")
            return try remotes.isEmpty ? newcomer.joinDirectly(accept) : accept(newcomer.join(through: remotes))
        }
    }
}

extension Invocation {
    /// The standard port if it is free, since the newcomer keeps the address for later.
    fileprivate func pairingListener() throws -> Listener? {
        let address = try arguments.text(.listen).map(NetworkAddress.init(peer:))
        return try address == nil && arguments.has(.via) ? nil : PairingHost.listener(on: address)
    }

    fileprivate func pairingCode() throws -> PairingCode {
        if !arguments.has(.codeFile), isatty(STDIN_FILENO) == 1, let terminal = Prompt() {
            return try PairingCode(typed: terminal.ask("Pairing code: "))
        }
        return try PairingCode(
            typed: String(decoding: Self.secret(in: arguments.path(.codeFile) ?? FilePath("-")), as: UTF8.self))
    }
}
