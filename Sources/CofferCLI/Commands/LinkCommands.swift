import CofferJSON
import CofferKit
import CofferStore
import Glibc

extension Option {
    static let relay = Option("remote", "NAME", "The relay to use, if there are several")
    fileprivate static let life = Option("expires", "TIME", "How long it lasts from now: 30m, 1h, up to 7d")
    fileprivate static let opens = Option("opens", "N", "How often it can be opened")
    fileprivate static let linkPassword = Option(
        passwordFile.name, "FILE", "Take the link's passphrase from a file", completion: .files)
    fileprivate static let askPassword = Option("ask-password", flag: "Ask for a passphrase to put on the link")
    fileprivate static let linkFolder = Option(
        "to", "DIR", "Write the files into a folder, and not into the vault", completion: .files)
}

/// Giving items to someone by a URL.
extension Command {
    static let linkCommands = [linkCreate, linkOpen, linkList, linkRenew, linkRevoke]

    private static let linkCreate = Command(
        name: "link create", operands: "ITEM…", summary: "Put a sealed copy of items on the relay, and print its URL",
        details: """
            The key is in the URL alone, which is shown only now. The copy has the files and their titles,
            and no tags, folders or fields. Ten wrong passphrases lock a link for good.
            """,
        options: [.life, .opens, .linkPassword, .askPassword, .query, .strip, .relay],
        examples: [
            "coffer link create lease --expires 1h",
            "coffer link create passport --expires 1d --opens 1 --ask-password",
        ]
    ) { call in
        var options = LinkOptions(seconds: try call.life())
        (options.limit, options.strip) = (try call.arguments.count(.opens), try call.arguments.stripping())
        (options.relay, options.passphrase) = (
            call.arguments.text(.relay), try call.password().map(Invocation.passphrase)
        )
        let (space, items) = try call.spaceAndItems()
        try space.requireComplete()
        if call.arguments.has(.askPassword), options.passphrase == nil {
            guard let terminal = Prompt() else { throw call.arguments.misuse("with no terminal, give --password-file") }
            options.passphrase = try terminal.askNewPassword("Passphrase for the link: ", Passphrase.init(bytes:))
        }
        let new = try call.monitored { try space.createLink(to: items.map(\.id), options: options, monitor: $0) }
        call.output(JSON(new)) { call.console.print(new.url) }
        call.console.sayStripping(of: new.files, asked: options.strip)
        call.console.say(
            "Whoever has this URL\(options.passphrase == nil ? "" : " and its passphrase") can open it until \(Timestamp.text(new.link.expires)). `coffer link revoke \(new.link.id.prefix(8))` ends it."
        )
        return .done
    }

    private static let linkOpen = Command(
        name: "link open", summary: "Fetch a link's files, into a folder or the vault",
        details: """
            The URL comes on standard input, since it is a secret. Unlike the page in a browser, this runs
            nothing that the relay sends. With --to it needs no vault.
            """,
        options: [.linkFolder, .linkPassword, .credentialsFile, .noRead],
        examples: ["coffer link open --to ~/Downloads", "coffer link open < link.txt"]
    ) { call in
        var link = try ReceivedLink(call.url())
        (link.credentials, link.passphrase) = (try call.credentials(), try call.password().map(Invocation.passphrase))
        let space = try call.arguments.has(.linkFolder) ? nil : call.space()
        if link.needsPassphrase, link.passphrase == nil {
            guard let typed = try Prompt()?.askSecret("Passphrase of the link: ") else {
                throw CofferError(.locked, "the link has a passphrase. Give it with --password-file.")
            }
            link.passphrase = Invocation.passphrase(consuming: typed)
        }
        if let space {
            return call.report(
                try call.monitored { try space.importLink(link, reads: !call.arguments.has(.noRead), monitor: $0) },
                hasRead: !call.arguments.has(.noRead))
        }
        let (vault, folder) = (try call.vault(), call.arguments.path(.linkFolder) ?? FilePath("."))
        let files = try call.monitored { try vault.open(link, to: folder, monitor: $0) }
        call.output(["files": JSON(files)]) {
            for file in files { call.console.print((folder / file).description.escaped()) }
        }
        return .done
    }

    private static let linkList = Command(
        name: "link ls", summary: "List the links that have not ended", options: [.relay], examples: ["coffer link ls"]
    ) { call in
        let links = try call.space().links(on: call.arguments.text(.relay))
        call.output(JSON(links) { JSON($0) }) {
            call.console.printTable(links.map(\.row), heading: ["ID", "EXPIRES", "OPENS", "ITEMS"])
        }
        return .done
    }

    private static let linkRenew = Command(
        name: "link renew", operands: "LINK", summary: "Change when a link ends, keeping its URL",
        options: [.life, .relay], examples: ["coffer link renew 3fa9 --expires 2d"]
    ) { call in
        let seconds = try call.life()
        let link = try call.space().renewLink(
            call.arguments.words[0], seconds: seconds, on: call.arguments.text(.relay))
        call.output(JSON(link)) { call.console.say("It now ends at \(Timestamp.text(link.expires)).") }
        return .done
    }

    private static let linkRevoke = Command(
        name: "link revoke", operands: "LINK", summary: "End a link, and have the relay delete its file",
        options: [.relay], examples: ["coffer link revoke 3fa9"]
    ) { call in
        let id = try call.space().revokeLink(call.arguments.words[0], on: call.arguments.text(.relay))
        call.output(["id": JSON(id)]) { call.console.say("Revoked. Whoever has opened it still has the files.") }
        return .done
    }
}

extension Link {
    fileprivate var row: [String] {
        [
            String(id.prefix(8)), isLocked ? "locked" : Timestamp.text(expires),
            "\(opens)" + (limit.map { " of \($0)" } ?? ""), items.map(\.title).joined(separator: ", "),
        ]
    }
}

extension Invocation {
    fileprivate func life() throws -> Int {
        guard let seconds = arguments.text(.life).flatMap(Setting.seconds) else {
            throw arguments.misuse("say how long the link lasts, from --expires 1m to --expires 7d")
        }
        return seconds
    }

    fileprivate func url() throws -> String {
        if isatty(STDIN_FILENO) == 1, let terminal = Prompt() { return try terminal.ask("The link: ") }
        // A URL is ASCII, so without its zero bytes and its mark a file in UTF-16 reads the same.
        return String(decoding: try Self.secret(in: FilePath("-")).filter { (1..<128).contains($0) }, as: UTF8.self)
    }
}
