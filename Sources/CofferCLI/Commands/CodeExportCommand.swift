import CofferImport
import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let format = Option(
        "format", "FORMAT", "aegis (encrypted), uri, google (transfer QR codes) or qr (one QR code each)",
        completion: .words(["aegis", "uri", "google", "qr"]))
    fileprivate static let to = Option(
        "to", "PATH", "A new file, or for QR codes a folder, instead of standard output", completion: .files)
    fileprivate static let aegisPassword = Option(
        passwordFile.name, "FILE", "Encrypt the Aegis file with the password in a file", completion: .files)
    fileprivate static let copySecret = Option("copy", flag: "Copy the URIs instead, for 60 seconds")
}

extension Command {
    static let codeExport = Command(
        name: "code export", operands: "[NAME…]", summary: "Give out codes with their secrets",
        details: """
            It asks for the passphrase again. NAME picks one code; with none, all outside the trash go. The format is
            aegis if you give --password-file or --to, and otherwise uri. QR codes are drawn on a terminal,
            and are PNG files with --to; into a pipe go their links.
            """,
        options: [.format, .to, .aegisPassword, .copySecret],
        examples: [
            "coffer code export --to aegis.json", "coffer code export github", "coffer code export --format google",
        ]
    ) { call in
        let (arguments, console, target) = (call.arguments, call.console, call.arguments.path(.to))
        let wantsFile = target != nil || arguments.has(.aegisPassword)
        let format =
            arguments.text(.format)?.lowercased().replacing("uris", with: "uri") ?? (wantsFile ? "aegis" : "uri")
        guard ["aegis", "uri", "google", "qr"].contains(format) else {
            throw arguments.misuse("FORMAT is aegis, uri, google or qr")
        }
        guard format == "aegis" || !arguments.has(.aegisPassword) else {
            throw arguments.misuse("only the aegis format is encrypted, so leave out --password-file")
        }
        guard !arguments.has(.copySecret) || format == "uri" && target == nil else {
            throw arguments.misuse("--copy is for URIs alone")
        }
        let drawsCodes = format == "google" || format == "qr"
        if let target, !drawsCodes { try call.vault().requireFree(target) }
        let (space, confirmation) = try call.confirmedSpace()
        let ids =
            try arguments.words.isEmpty ? nil : [space.code(named: arguments.words.joined(separator: " ")).item.id]
        let entries = try space.codeEntries(ids, confirmation: confirmation)
        try space.requireComplete()
        guard !entries.isEmpty else { throw CofferError(.notFound, "there is no code to export.") }

        var (links, skipped, files): ([String], [Skipped], [FilePath]) = ([], [], [])
        switch format {
        case "google": (links, skipped) = CodeExport.googleTransfer(entries)
        case "qr": links = entries.map(\.uri)
        default: links = format == "uri" ? CodeExport.uris(entries).split(separator: "\n").map(String.init) : []
        }
        let document =
            try format == "aegis"
            ? CodeExport.aegis(entries, password: call.aegisPassword()) : Array(links.map { $0 + "\n" }.joined().utf8)
        if let target, drawsCodes {
            for (number, link) in links.enumerated() {
                files.append(target / "\(format)-\(number + 1)-of-\(links.count).png")
                try space.vault.writeExported(space.vault.png(of: .init(format: "qr", text: link)), to: files[number])
            }
        } else if let target {
            try space.vault.writeExported(document, to: target)
            files = [target]
        } else if arguments.has(.copySecret) {
            try space.noteCopy(of: ids ?? [])
            try Clipboard.copy(links.joined(separator: "\n"), for: space.vault)
        } else if drawsCodes, console.isTerminal, !call.wantsJSON {
            for (number, link) in links.enumerated() {
                console.print(
                    format == "qr"
                        ? "\(entries[number].issuer) \(entries[number].account)".escaped()
                        : "\(number + 1) of \(links.count)")
                console.print(try space.vault.draw(.init(format: "qr", text: link)))
            }
        } else if !call.wantsJSON || format == "aegis" {
            console.write(document)
        }
        // An Aegis file on standard output is itself the one JSON value.
        if format != "aegis" || target != nil {
            let json: JSON = [
                "exported": JSON(entries.count - skipped.count), "skipped": JSON(skipped),
                "files": JSON(files.map(\.description)),
                "uris": JSON(target == nil && !arguments.has(.copySecret) ? links : []),
            ]
            call.output(json) { for file in files { console.print(file.description.escaped()) } }
        }
        console.sayAll(skipped, as: "Left out")
        let caveat =
            ["aegis": "", "google": ", without groups, notes or pins, and not encrypted"][format] ?? ", not encrypted"
        console.say("Exported \(counted(entries.count - skipped.count, "code"))\(caveat).")
        return skipped.isEmpty ? .done : skipped.count == entries.count ? .failed : .partly
    }
}

extension Invocation {
    fileprivate func aegisPassword() throws -> CodePassword {
        if let given = try password() { return CodePassword(bytes: given) }
        guard let terminal = Prompt() else {
            throw arguments.misuse("with no terminal, give the file's password with --password-file")
        }
        return try terminal.askNewPassword("Password for the Aegis file: ") { typed in
            guard !typed.isEmpty else { throw CofferError(.invalid, "it cannot be empty.") }
            return CodePassword(bytes: typed)
        }
    }
}
