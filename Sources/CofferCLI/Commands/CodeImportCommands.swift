import CofferImport
import CofferKit
import CofferStore
import Glibc

extension Option {
    fileprivate static let qr = Option("qr", "IMAGE", "Read the QR code in a screenshot or a photo", completion: .files)
    fileprivate static let codeType = Option(
        "type", "TYPE", "With a typed secret: totp, hotp or steam",
        completion: .words(CodeSettings.Kind.allCases.map(\.rawValue)))
    fileprivate static let algorithm = Option(
        "algorithm", "NAME", "With a typed secret: SHA1, SHA256 or SHA512",
        completion: .words(CodeSettings.Algorithm.allCases.map(\.rawValue)))
    fileprivate static let digits = Option("digits", "N", "With a typed secret: 6 to 10")
    fileprivate static let period = Option("period", "SECONDS", "With a typed secret: how long a code lasts")
    fileprivate static let filePassword = Option(
        passwordFile.name, "FILE", "Open encrypted exports with the password in a file", completion: .files)
}

/// Putting sign-in codes in.
extension Command {
    static let codeAdd = Command(
        name: "code add", summary: "Add a code from a URI, a secret or a QR code",
        details: """
            The otpauth:// URI or the secret comes from standard input, or is asked for. A secret needs
            --issuer or --account, and is for 6 digits every 30 seconds with SHA1 unless you say otherwise.
            """,
        options: [
            .qr, .issuer, .account, .codeType, .algorithm, .digits, .period, .counter, .group, .codeNote, .favourite,
        ],
        examples: [
            "coffer code add --qr screenshot.png", "coffer code add --issuer GitHub", "coffer code add < uri.txt",
        ]
    ) { call in
        let arguments = call.arguments
        let space = try call.space()
        var found =
            try arguments.path(.qr).map { try call.readCodes(call.codeSources(at: $0, isPicture: true)) }
            ?? call.typedCodes()
        for position in found.entries.indices {
            var entry = found.entries[position]
            (entry.issuer, entry.account) = (
                arguments.text(.issuer) ?? entry.issuer, arguments.text(.account) ?? entry.account
            )
            (entry.counter, entry.note) = (
                try arguments.count(.counter) ?? entry.counter, arguments.text(.codeNote) ?? entry.note
            )
            entry.groups += arguments.texts(.group)
            if arguments.has(.favourite) { entry.isPinned = true }
            found.entries[position] = entry
        }
        if found.entries.isEmpty, found.skipped.count == 1 {
            throw CofferError(.failed, "no code was added: \(found.skipped[0].reason).")
        }
        return try call.store(found, in: space)
    }

    static let codeImport = Command(
        name: "code import", operands: "FILE…", summary: "Take in another authenticator's export",
        details: """
            It tells the format from the content: Aegis, 2FAS, andOTP, Google Authenticator (links or
            pictures of the QR codes), Bitwarden, Ente, Proton, Stratum, FreeOTP+, Steam, Autheris, or a list
            of URIs, plain or encrypted. On a terminal it shows what it found, and asks. - is standard input.
            """,
        options: [.filePassword, .group], completion: .files,
        examples: ["coffer code import aegis-export.json", "coffer code import transfer-1.png transfer-2.png"]
    ) { call in
        let space = try call.space()
        var (sources, failures): ([(name: String, bytes: [UInt8])], [(FilePath, any Error)]) = ([], [])
        for path in call.arguments.operands {
            do { sources += try call.codeSources(at: path) } catch { failures.append((path, error)) }
        }
        if sources.isEmpty, let first = failures.first { throw first.1 }
        var found = try call.readCodes(sources)
        found.skipped += failures.map { Skipped($0.description, because: $1) }
        for position in found.entries.indices { found.entries[position].groups += call.arguments.texts(.group) }
        if !found.entries.isEmpty, !call.arguments.has(.yes), isatty(STDIN_FILENO) == 1, let terminal = Prompt() {
            let question = try found.preview(duplicates: space.duplicates(of: found.entries))
            guard try terminal.agrees(to: question) else { throw CofferError(.failed, "nothing was changed.") }
        }
        let exit = try call.store(found, in: space)
        if exit == .done { call.console.say("Once the codes work, delete the export: it holds their secrets.") }
        return exit
    }
}

extension CodeImport {
    fileprivate func preview(duplicates: [Item?]) -> String {
        let lines = zip(entries, duplicates).map { entry, twin in
            let remark = twin != nil ? ", stored already" : entry.isTrashed ? ", into the trash" : ""
            return "  \(entry.issuer)  \(entry.account)  (\(entry.settings.kind.rawValue)\(remark))".escaped()
        }
        let left = skipped.map { "  Cannot take \($0.source): \($0.reason)".escaped() }
        let question = "Import \(counted(entries.count, "code"))?"
        return (["From \(formats.joined(separator: ", ")):"] + lines + left + [question]).joined(separator: "\n")
    }
}

extension Invocation {
    fileprivate func store(_ found: CodeImport, in space: Space) throws -> Exit {
        var report = try space.addCodes(found.entries)
        report.skipped = found.skipped + report.skipped
        return self.report(report, hasRead: false)
    }

    fileprivate func readCodes(_ sources: [(name: String, bytes: [UInt8])]) throws -> CodeImport {
        var given: CodePassword?
        do {
            return try CodeImport.read(sources) { name in
                if given == nil { given = try password().map(CodePassword.init(bytes:)) }
                guard
                    let password = try given
                        ?? Prompt().map({ CodePassword(bytes: try $0.askSecret("Password of \(name.escaped()): ")) })
                else { throw CofferError(.locked, "it is encrypted. Give its password with --password-file.") }
                return password
            }
        } catch let error as CofferError where error.code == .invalid {
            throw CofferError(.failed, error.description)  // It is the file that is wrong, and not the command.
        }
    }

    /// A file's bytes or, of a picture, the texts of its QR codes.
    fileprivate func codeSources(at path: FilePath, isPicture: Bool = false) throws -> [(name: String, bytes: [UInt8])]
    {
        let bytes = try Self.stream(at: path).readToEnd(limit: CodeImport.largestSource)
        return try vault().codeSources(
            in: bytes, named: path == FilePath("-") ? "standard input" : path.description, isPicture: isPicture)
    }

    /// URIs, or one secret with the settings that the options give.
    fileprivate func typedCodes() throws -> CodeImport {
        let typed = try isatty(STDIN_FILENO) == 1 ? Prompt()?.askSecret("Secret or otpauth:// URI: ") : nil
        let bytes = try typed ?? Self.stream(at: FilePath("-")).readToEnd(limit: CodeImport.largestSource)
        guard let text = TextFile.decode(bytes)?.trimmed, !text.isEmpty else {
            throw arguments.misuse("give a URI or a secret on standard input, or --qr IMAGE")
        }
        if text.contains("://") {
            if let option = [Option.codeType, .algorithm, .digits, .period].first(where: arguments.has) {
                throw arguments.misuse("a URI has its own settings, so leave out --\(option.name)")
            }
            return try readCodes([("standard input", bytes)])
        }
        let secret = try CodeSecret(base32: text)
        guard arguments.has(.issuer) || arguments.has(.account) else {
            throw arguments.misuse("name the code, with --issuer NAME")
        }
        let kind = arguments.text(.codeType)?.lowercased() ?? (arguments.has(.counter) ? "hotp" : "totp")
        guard kind == "hotp" || !arguments.has(.counter) else {
            throw arguments.misuse("only a code of type hotp has a counter")
        }
        let settings: CodeSettings
        do {
            settings = try CodeSettings(
                kind: .init(named: kind), algorithm: .init(named: arguments.text(.algorithm) ?? "SHA1"),
                digits: arguments.count(.digits) ?? 6, period: arguments.count(.period) ?? 30)
        } catch let error as CodeError {
            throw arguments.misuse(String(error.description.prefix { $0 != "." }))
        }
        return CodeImport(entries: [CodeEntry(issuer: "", account: "", secret: secret, settings: settings)])
    }
}
