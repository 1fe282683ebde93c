import CofferKit

/// A `--flag`, with what help and completion say of it.
struct Option: Sendable {
    /// What the shell can offer for a value or an operand. It never offers anything from inside the vault.
    enum Completion: Sendable, Equatable {
        case nothing
        case files
        case words([String])
    }

    let name: String
    /// Its short form, as in `-k 3`. Only an option that takes a value has one.
    private(set) var letter: Character?
    /// What its value is called, if it takes one.
    let value: String?
    let help: String
    let completion: Completion
    let repeats: Bool

    init(
        _ name: String, _ value: String? = nil, _ help: String, completion: Completion = .nothing, repeats: Bool = false
    ) {
        (self.name, self.value, self.help, self.completion, self.repeats) = (name, value, help, completion, repeats)
    }

    init(_ name: String, letter: Character, _ value: String, _ help: String) {
        self.init(name, value, help)
        self.letter = letter
    }

    init(_ name: String, flag help: String) { self.init(name, nil, help) }

    /// The ways to type it, the short one first.
    var spellings: [String] { (letter.map { ["-\($0)"] } ?? []) + ["--\(name)"] }

    // Every command takes these.
    static let vault = Option(
        "vault", "DIR", "The vault, instead of COFFER_VAULT or ~/.local/share/coffer", completion: .files)
    static let passphraseFile = Option("passphrase-file", "FILE", "Take the passphrase from a file", completion: .files)
    static let folderPasswordFile = Option(
        "folder-password-file", "FILE", "Take a folder's own password from a file", completion: .files, repeats: true)
    static let json = Option("json", flag: "Print the result as one JSON value")
    static let yes = Option("yes", flag: "Agree to whatever would be asked")
    static let help = Option("help", flag: "Show help, with examples")
    static let version = Option("version", flag: "Show the version")
    static let global = [vault, passphraseFile, folderPasswordFile, json, yes, help, version]

    // Several commands share these.
    static let query = Option("query", "QUERY", "Choose the items by a search")
    static let newPassphraseFile = Option(
        "new-passphrase-file", "FILE", "Take the new passphrase from a file", completion: .files)
    static let phraseFile = Option("phrase-file", "FILE", "Take the twelve words from a file", completion: .files)
    static let passwordFile = Option(
        "password-file", "FILE", "Open locked PDFs with the password in a file", completion: .files)
    static let noRead = Option("no-read", flag: "Store without reading text or making thumbnails")
    static let trash = Option("trash", flag: "Look in the trash instead")
}
