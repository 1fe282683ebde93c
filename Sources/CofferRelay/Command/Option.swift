/// A flag of the command line. Each takes a value, and none takes a secret.
struct Option: Hashable {
    let name: String
    let value: String
    let help: String
    var preset: String?
    var repeats = false

    private init(_ name: String, _ value: String, _ help: String, preset: String? = nil, repeats: Bool = false) {
        (self.name, self.value, self.help, self.preset, self.repeats) = (name, value, help, preset, repeats)
    }

    static let data = Option("data", "DIR", "The folder for SQLite and the stored files")
    static let databaseFile = Option("database-file", "FILE", "Holds a postgresql:// URL, to use in place of SQLite")
    static let store = Option("store", "URL", "s3://bucket/prefix?endpoint=…, to use in place of the folder")
    static let credentialsFile = Option("credentials-file", "FILE", "The access key for --store")

    static let listen = Option("listen", "HOST:PORT", "Port 0 picks one", preset: "127.0.0.1:4100")
    static let url = Option("url", "URL", "Where clients reach the relay. No other host is answered")
    static let certificate = Option("tls-cert", "FILE", "The certificate chain, in PEM")
    static let key = Option("tls-key", "FILE", "Its key, in PEM")
    static let proxy = Option("trusted-proxy", "NETWORK", "Believe its forwarding headers", repeats: true)
    static let monitor = Option("metrics-from", "NETWORK", "Let it read /metrics", repeats: true)

    static let lmtp = Option("lmtp", "HOST:PORT|PATH", "Take mail from the mail server here")
    static let mailDomain = Option("mail-domain", "DOMAIN", "The domain of the inboxes' addresses")
    static let authservID = Option("authserv-id", "ID", "The mail server's name in Authentication-Results")

    static let accountRate = Option("account-rate", "N", "Requests a minute for an account", preset: "60000")
    static let addressRate = Option("address-rate", "N", "Requests a minute from an address", preset: "120000")
    static let guessRate = Option("guess-rate", "N", "Of those, tries at invites and links", preset: "600")
    static let connections = Option("connections", "N", "Connections at once", preset: "2048")
    static let addressConnections = Option("address-connections", "N", "Of those, from an address", preset: "256")
    static let timeout = Option("timeout", "TIME", "How long a client may stall", preset: "30s")
    static let grace = Option("grace", "TIME", "How long transfers may go on at shutdown", preset: "20s")

    static let quota = Option("quota", "SIZE", "The account's quota, such as 500M", preset: "10G")
    static let expires = Option("expires", "TIME", "How long the invite works, such as 12h", preset: "7d")
}
