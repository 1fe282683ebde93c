import CofferCrypto
import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let to = Option("to", "FILE", "The file to write, which must be new", completion: .files)
    fileprivate static let sharePassword = Option(
        passwordFile.name, "FILE", "Seal to the password in a file", completion: .files)
    fileprivate static let recipient = Option("recipient", "KEY", "Seal to an age public key, age1…", repeats: true)
    fileprivate static let recipientsFile = Option(
        "recipients-file", "FILE", "Seal to the age public keys in a file, one a line", completion: .files,
        repeats: true)
    static let identityFile = Option(
        "identity-file", "FILE", "Open a share with the age keys in a file", completion: .files)
}

/// Giving items to someone else.
extension Command {
    static let share = Command(
        name: "share", operands: "ITEM…", summary: "Write items to one encrypted file for someone else",
        details: """
            The file holds the originals, with their details and text. It is sealed to age recipients,
            or else to a password of \(ShareSeal.shortestPassword) characters or more. The receiver runs `coffer import FILE`,
            or without Coffer `age -d FILE | tar x`. No file is replaced.
            --strip, or else the export.strip setting, cleans the copies of pictures and videos.
            If one file cannot be cleaned, nothing is written.
            """,
        options: [.to, .query, .sharePassword, .recipient, .recipientsFile, .strip],
        examples: [
            "coffer share passport lease --to papers.age",
            "coffer share --query 'tag:tax year:2024' --to tax.age --recipients-file accountant.txt",
        ]
    ) { call in
        guard let file = call.arguments.path(.to), file != FilePath("-") else {
            throw call.arguments.misuse("name the file to write, with --to FILE")
        }
        let strip = try call.arguments.stripping()
        let makeSeal = try call.shareSeal()
        let (space, items) = try call.spaceAndItems()
        try space.requireComplete()
        try space.requireFree(forShare: file)
        let seal = try makeSeal()
        let shared: [ExportReport.Exported]
        do {
            shared = try call.monitored {
                try space.share(items.map(\.id), to: file, sealedTo: seal, strip: strip, monitor: $0)
            }
        } catch let error as CofferError where error.code == .cancelled {
            throw CofferError(.failed, "interrupted. No file was written.")
        }
        let sharedJSON = JSON(shared) { ["id": JSON($0.id.description), "file": JSON($0.file)] }
        let json: JSON = [
            "file": JSON(file.description), "shared": sharedJSON, "stripped": shared.strippedJSON,
            "not_cleaned": shared.notCleanedJSON,
        ]
        call.output(json) { call.console.print(file.description.escaped()) }
        call.console.sayStripping(of: shared, asked: strip)
        call.console.say(
            "Shared \(counted(shared.count, "item")), with details and text. `coffer import` or `age -d` opens the file."
        )
        return .done
    }
}

extension Invocation {
    /// What opens a share: the option that fits it, or else a password from the terminal.
    func key(for share: ShareFile) throws -> ShareKey {
        if share.takesPassword, var password = try password() {
            defer { password.wipe() }
            return ShareKey(password: password)
        }
        if var keys = try arguments.path(.identityFile).map(Self.secret) {
            defer { keys.wipe() }
            return try ShareKey(identityFile: keys)
        }
        guard share.takesPassword else {
            throw CofferError(.locked, "the file is sealed to age recipients. Give your key with --identity-file.")
        }
        guard var password = try Prompt()?.askSecret("Password of the share: ") else {
            throw CofferError(.locked, "the file is sealed to a password. Give it with --password-file.")
        }
        defer { password.wipe() }
        return ShareKey(password: password)
    }

    /// Checks the options at once. A prompt waits for the closure, which is called when all else is in order.
    fileprivate func shareSeal() throws -> () throws -> ShareSeal {
        if arguments.has(.recipient) || arguments.has(.recipientsFile) {
            guard !arguments.has(.sharePassword) else {
                throw arguments.misuse("an age file is sealed to a password or to recipients, not both")
            }
            let listed = try arguments.texts(.recipientsFile).flatMap { name in
                let lines = keyLines(in: try Self.secret(in: FilePath(name)))
                guard !lines.isEmpty else { throw CofferError(.invalid, "\(name) lists no recipient.") }
                return lines.map { String(decoding: $0, as: UTF8.self) }
            }
            let seal = try ShareSeal(recipients: arguments.texts(.recipient) + listed)
            return { seal }
        }
        if var password = try password() {
            defer { password.wipe() }
            let seal = try ShareSeal(password: password)
            return { seal }
        }
        guard let terminal = Prompt() else {
            throw arguments.misuse("with no terminal, give --password-file, --recipient or --recipients-file")
        }
        return { try terminal.askNewPassword("Password for the share: ", ShareSeal.init(password:)) }
    }
}
