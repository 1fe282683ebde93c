import CofferKit
import CofferPeers
import CofferRemotes
import CofferStore

extension Vault {
    /// A vault whose spaces can reach S3, WebDAV, relays and peers, beside the folders that any vault can.
    public init(syncingAt path: String) {
        self.init(syncingAt: FilePath(path))
    }

    package init(syncingAt root: FilePath, surroundings: Surroundings = Surroundings()) {
        var surroundings = surroundings
        surroundings.openStore = { remote, access in
            if remote.isRelay {
                return try RelayStore(
                    remote.location, credentials: remote.credentials, keys: access.accountKeys,
                    isCancelled: access.isCancelled)
            }
            guard remote.isPeer else {
                return try WebStores.open(
                    remote.location, credentials: remote.credentials, isCancelled: access.isCancelled)
            }
            guard let identity = access.identity else {
                throw CofferError(
                    .invalid, "another device lets in only those that are paired with it. Use `coffer device join`.")
            }
            let address = try NetworkAddress(peer: remote.location)
            return PeerStore(
                at: address, staticKey: identity.secret, peers: access.peers, isCancelled: access.isCancelled)
        }
        self.init(at: root, surroundings: surroundings)
    }
}

extension Remote {
    /// What it takes to reach it from a new computer, for a recovery sheet. It names no secret.
    package var needs: String {
        WebStores.needs(of: location, credentials: credentials) ?? "the disk or the account that holds this folder"
    }
}

extension NetworkAddress {
    /// Where a device listens unless it is told otherwise.
    package static let standardPort = 7463

    /// Reads `HOST`, `HOST:PORT`, or either after `peer://`.
    package init(peer text: String) throws {
        let bare = String(text.trimmingPrefix(Remote.peerScheme).prefix { $0 != "/" })
        guard let address = NetworkAddress(bare) ?? NetworkAddress("\(bare):\(Self.standardPort)") else {
            throw CofferError(
                .invalid, "\"\(text)\" is not an address such as laptop.local or 192.168.1.20:\(Self.standardPort).")
        }
        self = address
    }
}
