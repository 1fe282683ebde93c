import CofferCrypto
import CofferKit
import CofferMessages
import CofferStore
import Glibc

/// Secrets come from a file, standard input or a prompt, and never from an argument.
extension Invocation {
    private static let longestSecret = 65_536

    var passphraseFile: FilePath? { arguments.path(.passphraseFile) ?? Self.environment("COFFER_PASSPHRASE_FILE") }

    func passphrase(prompt: String = "Passphrase: ") throws -> Passphrase {
        if let file = passphraseFile { return Self.passphrase(consuming: try Self.secret(in: file)) }
        guard let terminal = Prompt() else {
            let problem =
                try Agent(for: vault()).isUnlocked()
                ? "this needs the passphrase again. Use a terminal"
                : "the vault is locked. Run `coffer unlock` on a terminal"
            throw CofferError(.locked, "\(problem), or give --passphrase-file.")
        }
        return Self.passphrase(consuming: try terminal.askSecret(prompt))
    }

    /// - Parameter orCurrentFile: Whether `--passphrase-file` will do, as it does where there is no old passphrase.
    func newPassphrase(orCurrentFile: Bool, called name: String = "New passphrase") throws -> Passphrase {
        if let file = arguments.path(.newPassphraseFile) ?? (orCurrentFile ? passphraseFile : nil) {
            return Self.passphrase(consuming: try Self.secret(in: file))
        }
        guard let terminal = Prompt() else {
            throw arguments.misuse("with no terminal, give the new passphrase with --new-passphrase-file")
        }
        while true {
            let first = Self.passphrase(consuming: try terminal.askSecret("\(name): "))
            guard first.byteCount > 0 else { continue }
            if first == Self.passphrase(consuming: try terminal.askSecret("The same again: ")) {
                if first.byteCount < 10 {
                    console.say("That passphrase is short. Four or five random words are much safer.")
                }
                return first
            }
            try terminal.write("They differ. Try again.\n")
        }
    }

    func phrase() throws -> RecoveryPhrase {
        var bytes: [UInt8]
        if let file = arguments.path(.phraseFile) {
            bytes = try Self.secret(in: file)
        } else if isatty(STDIN_FILENO) == 1, let terminal = Prompt() {
            bytes = try terminal.askPhrase()
        } else {
            bytes = try Self.secret(in: FilePath("-"))
        }
        defer { bytes.wipe() }
        guard !bytes.isEmpty else {
            throw arguments.misuse("give the twelve words with --phrase-file or on standard input")
        }
        return try RecoveryPhrase(typed: String(decoding: bytes, as: UTF8.self))
    }

    func password() throws -> [UInt8]? {
        try arguments.path(.passwordFile).map(Self.secret)
    }

    static func passphrase(consuming bytes: consuming [UInt8]) -> Passphrase {
        defer { bytes.wipe() }
        return Passphrase(bytes: copy bytes)
    }

    /// A file, a pipe, or for `-` standard input.
    static func stream(at path: FilePath) throws -> File {
        path.description == "-" ? File(descriptor: dup(STDIN_FILENO), path: path) : try Disk.real.openStream(path)
    }

    /// A file's secret as it would be typed: UTF-16 becomes UTF-8, and a byte order mark and one trailing line end go.
    static func secret(in path: FilePath) throws -> [UInt8] {
        var bytes = try stream(at: path).readToEnd(limit: longestSecret)
        guard bytes.count <= longestSecret else {
            throw CofferError(.invalid, "\(path) is over 64 KiB, which is too long for a secret. Is it the right file?")
        }
        if let narrow = WideEncoding.utf8(fromUTF16: bytes) {
            bytes.wipe()
            bytes = narrow
        }
        if bytes.starts(with: [0xef, 0xbb, 0xbf]) { bytes.removeFirst(3) }
        if bytes.last == 0x0a { bytes.removeLast() }
        if bytes.last == 0x0d { bytes.removeLast() }
        return bytes
    }
}
