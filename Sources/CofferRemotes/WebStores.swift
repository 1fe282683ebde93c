import CofferStore

/// The stores that are reached over HTTP: S3 and WebDAV. docs/remotes.md describes their locations and credentials.
package enum WebStores {
    /// Checks a location and its credentials, with no connection yet. Returns nil if the location has none of the
    /// schemes here; throws `StoreError(.other)` for a malformed one, missing credentials, or a password inside the
    /// URL. The result retries by itself.
    package static func open(
        _ location: String, credentials: [String: String], isCancelled: @escaping @Sendable () -> Bool
    ) throws -> (any ObjectStore)? {
        let credentials = Credentials(credentials)
        let store: any ObjectStore
        if let location = try S3Location(location, credentials: credentials) {
            let client = try HTTPClient(location.address, credentials: credentials, isCancelled: isCancelled)
            store = S3Store(location, signer: try S3Signer(credentials, region: location.region), client: client)
        } else if let address = try WebAddress(location) {
            let client = try HTTPClient(address, credentials: credentials, isCancelled: isCancelled)
            store = try WebDAVStore(address, credentials: credentials, client: client)
        } else {
            return nil
        }
        return RetryingStore(store, isCancelled: isCancelled)
    }

    /// Reads a credentials file as people really save them into canonical keys.
    package static func credentials(parsing bytes: [UInt8]) throws -> [String: String] {
        try CredentialsFile.parse(bytes).dictionary
    }

    /// For the recovery sheet: what is needed to reach such a location, in words, with no secret.
    package static func needs(of location: String, credentials: [String: String]) -> String? {
        let credentials = Credentials(credentials)
        let (address, login): (WebAddress, String)
        if let location = try? S3Location(location, credentials: credentials) {
            address = location.address
            let keys = credentials[.sessionToken] == nil ? "id and secret" : "id, secret and session token"
            login = "an access key \(keys) for \(address.origin), region \(location.region)"
        } else if let server = try? WebAddress(location) {
            address = server
            guard credentials[.password] != nil else {
                return credentials[.pin].map { "a credentials file with pin=\($0)" }
                    ?? credentials[.authorities].map { _ in "the relay's certificate as ca_file" }
            }
            let user = (credentials[.user] ?? server.user).map { "the password of the user \($0)" }
            login = "\(user ?? "a user name and password") at \(address.origin)"
        } else {
            return nil
        }
        return login + (address.isExposed ? ", with allow_http=true" : "")
            + (credentials[.pin].map { ", with pin=\($0)" } ?? "")
            + (credentials[.authorities] == nil ? "" : ", and the server's certificate as ca_file")
    }
}
