import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let privileged = Option(
        "privileged", flag: "The privileged mark instead: never shared, audited, and watermarked")
    fileprivate static let neverAI = Option("never-ai", flag: "The mark that keeps it from the assistant instead")
    fileprivate static let markedFolder = Option("folder", "FOLDER", "A folder with all below it, instead of items")
    fileprivate static let ownPassword = Option("password", flag: "With --folder: a password of its own instead")
    fileprivate static let newPasswordFile = Option(
        passwordFile.name, "FILE", "With --folder: give it the password in a file", completion: .files)
    fileprivate static let forgotten = Option("forgotten", flag: "With --password: give the twelve words in its place")
    fileprivate static let openedFolder = Option("folder", "FOLDER", "Open a folder with its own password instead")
    fileprivate static let tcti = Option(
        "tcti", "ADDRESS", "The TPM, instead of TPM2TOOLS_TCTI or device:/dev/tpmrm0")
}

/// Marks, modes and the device secret.
extension Command {
    static let protectionCommands = [mark, unmark, reveal, mode, deviceKey]

    private static let mark = Command(
        name: "mark", operands: "[ITEM…]", summary: "Protect items or a folder",
        details: """
            Only the title of a protected item shows, until the passphrase is given again. Items of the
            types in the protect.types setting are protected anyway. By itself it lists the marked folders.
            """,
        options: [.query, .markedFolder, .privileged, .neverAI, .ownPassword, .newPasswordFile],
        examples: [
            "coffer mark diary", "coffer mark --folder Lawyer --privileged", "coffer mark --folder Health --password",
        ]
    ) { call in
        let (arguments, mark) = (call.arguments, try call.chosenMark())
        guard let folder = arguments.text(.markedFolder) else {
            guard !arguments.operands.isEmpty || arguments.has(.query) || mark != .protected else {
                return try call.listMarkedFolders()
            }
            let (space, items) = try call.spaceAndItems(missingNone: true)
            return call.report(try space.mark(items.map(\.id), as: mark ?? .protected)) {
                "Marked \($0) as \(mark ?? .protected)."
            }
        }
        let space = try call.space()
        if let mark {
            try space.mark(folder: folder, as: mark)
        } else {
            let password = try call.password().map { Invocation.passphrase(consuming: $0) }
            guard password != nil || Prompt() != nil else {
                throw arguments.misuse("with no terminal, give --password-file")
            }
            try space.setPassword(
                password ?? call.newPassphrase(orCurrentFile: false, called: "The folder's new password"),
                ofFolder: folder)
            try space.vault.warningOfFewTries().map { call.console.say($0) }
        }
        call.output(["folder": JSON(folder), "mark": JSON(mark?.description ?? "password")]) {
            call.console.say(
                "Whatever is in or below \"\(folder)\" \(mark.map { "is \($0)" } ?? "needs that password").")
        }
        return .done
    }

    private static let unmark = Command(
        name: "unmark", operands: "[ITEM…]", summary: "Take a mark from items or a folder",
        details: "It asks for the passphrase again, or for the folder's own password.",
        options: [.query, .markedFolder, .privileged, .neverAI, .ownPassword, .forgotten, .phraseFile],
        examples: ["coffer unmark diary", "coffer unmark --folder Health --password"]
    ) { call in
        let (arguments, mark) = (call.arguments, try call.chosenMark())
        let usesPhrase = arguments.has(.forgotten) || arguments.has(.phraseFile)
        guard mark == nil || !usesPhrase else {
            throw arguments.misuse("the twelve words go with --folder and --password")
        }
        guard let folder = arguments.text(.markedFolder) else {
            let (space, items) = try call.spaceAndItems(missingNone: true)
            return call.report(try space.unmark(items.map(\.id), mark ?? .protected)) { "Unmarked \($0)." }
        }
        let space = try call.space()
        if let mark {
            try space.unmark(folder: folder, mark)
        } else {
            try space.removePassword(ofFolder: folder, phrase: usesPhrase ? call.phrase() : nil)
        }
        call.output(["folder": JSON(folder), "mark": JSON(mark?.description ?? "password")]) {
            call.console.say("Unmarked \"\(folder)\".")
        }
        return .done
    }

    private static let reveal = Command(
        name: "reveal", summary: "Give the passphrase again, and open protected items for a minute",
        details: "Lists and searches then show them in full. The protect.time setting says for how long.",
        options: [.openedFolder], examples: ["coffer reveal", "coffer reveal --folder Health"]
    ) { call in
        guard let space = try call.spaceOfAgent() else {
            throw CofferError(
                .locked,
                "the vault is locked. Run `coffer unlock` first. A command that takes the passphrase itself sees protected items anyway."
            )
        }
        if let folder = call.arguments.text(.openedFolder) {
            let missing = CofferError(.locked, "the folder's password is needed.")
            try call.givePassword(of: folder, to: space, in: call.arguments.path(.folderPasswordFile), else: missing)
        } else if call.passphraseFile != nil || !call.tryPAM(in: space) {
            try call.confirmPassphrase(in: space, prompt: "Passphrase, to open protected items: ")
        }
        let time = try space.settings()[Setting.protectedTime.name] ?? Setting.protectedTime.standard
        call.output(["seconds": JSON(Setting.seconds(in: time))]) { call.console.say("Open for \(time).") }
        return .done
    }

    private static let mode = Command(
        name: "mode", operands: "[NAME]", summary: "Show or set how careful this device is",
        details: """
            Each mode adds to the one before, and going back asks for the passphrase.
              home      only marks protect
              away      every export, share and backup asks for the passphrase again
              travel    they are refused, and unlocking also needs the PAM service, if one is set
              maximum   previews and search snippets are hidden too
            """,
        completion: .words(Mode.names), examples: ["coffer mode", "coffer mode travel"]
    ) { call in
        let wanted = try call.arguments.words.first.map { name in
            try Mode(name) ?? { throw call.arguments.misuse("NAME is one of \(Mode.names.joined(separator: ", "))") }()
        }
        let space = try call.space()
        if let wanted { try space.setMode(wanted) }
        let mode = try space.mode().description
        call.output(["mode": JSON(mode)]) { call.console.print(mode) }
        return .done
    }

    private static let deviceKey = Command(
        name: "device-key", operands: "[PLACE]", summary: "Show or move the device secret: file, keyring or tpm",
        details: """
            Every passphrase of the vault needs this secret too. With it in a TPM, a copy of the disk that is
            made afterwards cannot test a passphrase. If the TPM or the keyring loses it, each space needs
            its twelve words.
            """,
        options: [.tcti], completion: .words(["file", "keyring", "tpm"]),
        examples: ["coffer device-key", "coffer device-key tpm"]
    ) { call in
        let address = call.arguments.text(.tcti) ?? Invocation.environment("TPM2TOOLS_TCTI")?.description
        if let name = call.arguments.words.first {
            guard
                let place = [DeviceKeyPlace.file, .keyring, .tpm(at: address)].first(where: {
                    $0.name == name.lowercased()
                })
            else { throw call.arguments.misuse("PLACE is file, keyring or tpm") }
            try call.space().moveDeviceKey(to: place)
            if place != .file {
                call.console.say(
                    "A copy of the vault's folder now opens only with this \(place == .keyring ? "keyring" : "TPM") or the twelve words, so keep those safe. Earlier copies still have the secret."
                )
            }
        }
        let place = try call.vault().deviceKeyPlace().name
        call.output(["place": JSON(place)]) { call.console.print(place) }
        return .done
    }
}

extension Invocation {
    /// Nil for a folder's password.
    fileprivate func chosenMark() throws -> Mark? {
        let hasPassword = arguments.has(.ownPassword) || arguments.has(.newPasswordFile)
        let hasItems = !arguments.operands.isEmpty || arguments.has(.query)
        guard !(hasItems && arguments.has(.markedFolder)) else {
            throw arguments.misuse("name items or a folder, not both")
        }
        guard !hasPassword || arguments.has(.markedFolder) else {
            throw arguments.misuse("a password goes with --folder")
        }
        guard [hasPassword, arguments.has(.privileged), arguments.has(.neverAI)].count(where: \.self) < 2 else {
            throw arguments.misuse("give one mark at a time")
        }
        return hasPassword
            ? nil : arguments.has(.privileged) ? .privileged : arguments.has(.neverAI) ? .neverAI : .protected
    }

    fileprivate func listMarkedFolders() throws -> Exit {
        let folders = try space().markedFolders()
        output(JSON(markedFolders: folders)) {
            console.printTable(
                folders.sorted { $0.key < $1.key }.map { [$0, $1.map(\.description).joined(separator: ", ")] },
                heading: ["FOLDER", "MARKS"])
            if folders.isEmpty { console.say("No folder is marked.") }
        }
        return .done
    }
}
