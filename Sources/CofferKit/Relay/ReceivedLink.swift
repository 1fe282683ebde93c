import CofferRelayMessages
import CofferStore

/// The URL of a link that someone has sent. Opening it runs nothing of the relay's, and trusts nothing that it sends.
public struct ReceivedLink: Sendable {
    /// The relay's scheme and host.
    public let origin: String
    /// How to trust the relay's certificate, as for a remote: `pin` or `ca_file`.
    public var credentials: [String: String] = [:]
    /// Needed if `needsPassphrase`.
    public var passphrase: Passphrase?
    private let secret: LinkSecret

    /// Takes it as messages deliver it: in angle brackets or quotes, before a full stop, or broken over lines.
    public init(_ url: String) throws {
        let text = String(url.unicodeScalars.filter { !$0.properties.isWhitespace && $0 != "\0" })
        let parts = text.drop { "<\"'(".contains($0) }.split(separator: "/link#", maxSplits: 1)
        guard parts.count == 2, Remote(name: "", location: String(parts[0])).isRelay else { throw LinkSecret.malformed }
        origin = String(parts[0])
        secret = try LinkSecret(fragment: String(parts[1].reversed().drop { ">\"'.,)".contains($0) }.reversed()))
    }

    /// Whether the sender set one.
    public var needsPassphrase: Bool { secret.needsPassphrase }

    /// Spends one open. The sealed file lies in `folder`, with no name, for as long as the result lives.
    fileprivate func fetch(in folder: FilePath, through vault: Vault, monitor: Monitor) throws -> LinkReader {
        let (keys, file) = (try secret.keys(with: passphrase), try vault.disk.createUnnamed(in: folder))
        let remote = Remote(name: origin, location: origin, credentials: credentials)
        var meter = ByteMeter(monitor: monitor, stage: "Fetching", total: 0)
        var size = 0
        do {
            try remote.asRelay(vault.open(remote, asGuest: .random(), monitor: monitor)).open(
                link: secret.id.hex, verifier: keys.verifier
            ) { part in
                size += part.count
                guard size <= LinkState.largestSize else {
                    throw CofferError(.damaged, "the relay sends more than a link holds.")
                }
                try file.write(part)
                try meter.advance(by: part.count)
            }
        } catch let refusal as RelayRefusal {
            throw Self.explaining(refusal)
        }
        return try LinkReader(file, key: keys.content, id: secret.id, monitor: monitor)
    }

    private static func explaining(_ refusal: RelayRefusal) -> CofferError {
        switch refusal.code {
        case .wrongVerifier where refusal.triesLeft ?? 1 > 0:
            let left = refusal.triesLeft.map { " Tries left before it locks for good: \($0)." } ?? ""
            return CofferError(.locked, "that is not the link's passphrase.\(left)").needing(.filePassword)
        case .wrongVerifier, .locked:
            return CofferError(
                .locked, "the link is locked for good, after too many wrong passphrases. Ask for a new one.")
        default:
            return CofferError(
                .notFound, "the link has expired, was revoked or is used up. Ask the sender for a new one.")
        }
    }
}

extension Vault {
    /// Writes a link's files into a folder, once all of it is verified, and returns their paths from there. It
    /// replaces no file, and the vault need not exist.
    public func open(_ link: ReceivedLink, to folder: String, monitor: Monitor = Monitor()) throws -> [String] {
        try open(link, to: FilePath(folder), monitor: monitor)
    }

    package func open(_ link: ReceivedLink, to path: FilePath, monitor: Monitor) throws -> [String] {
        try withPublicErrors {
            try requireOutside(path)
            let folder = try ExportFolder(path, on: disk)
            let tar = try TarListing(link.fetch(in: path, through: self, monitor: monitor), monitor: monitor)
            let members = tar.members.filter { $0.value.header.kind == .file && $0.key != Manifest.fileName }
            let written = try members.sorted { $0.value.offset < $1.value.offset }.map { member, _ in
                // The sender chose the names, and a hidden file may be one that a shell or a desktop runs.
                let names = Label.components(ofFolder: member).map {
                    $0.utf8.first == UInt8(ascii: ".") ? "_" + $0 : $0
                }
                let file = try tar.open(member)
                let size = try file.stamp().size
                return try folder.write(names.last ?? "", in: names.dropLast(), size: size, modified: nil) { append in
                    for offset in stride(from: 0, to: size, by: 1 << 20) {
                        try monitor.checkCancellation()
                        try file.bytes(1 << 20, at: offset).withUnsafeBytes(append)
                    }
                }.path
            }
            try folder.flush()
            return written
        }
    }
}

extension Space {
    /// Takes a link's items straight into the space, writing no plaintext.
    ///
    /// - Parameter reads: Whether to make thumbnails, and read the items.
    public func importLink(_ link: ReceivedLink, reads: Bool = true, monitor: Monitor = Monitor()) throws -> AddReport {
        var (link, options) = (link, AddOptions())
        options.reads = reads
        if link.credentials.isEmpty {
            link.credentials =
                try remotes().first { $0.isRelay && [link.origin, link.origin + "/"].contains($0.location) }?
                .credentials ?? [:]
        }
        try withState { $0.audit(AuditEvent(.network, ["to": "link"], hashing: ["remote": link.origin])) }
        return try importExport(named: FilePath("the link"), options: options, monitor: monitor) {
            try TarSource(link.fetch(in: vault.root, through: vault, monitor: monitor), monitor: monitor)
        }
    }
}
