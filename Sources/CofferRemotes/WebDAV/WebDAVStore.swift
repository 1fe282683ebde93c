import CofferCrypto
import CofferStore
import FoundationEssentials
import Synchronization

/// Objects as files below a folder on a WebDAV server.
final class WebDAVStore: ObjectStore {
    private static let deepest = 32
    private static let listingThreads = 4

    private let address: WebAddress
    private let authorization: String
    private let client: HTTPClient
    /// Held while folders are made, since servers lock a folder against a second maker.
    private let knownFolders = Mutex<Set<ObjectPath>>([])

    init(_ address: WebAddress, credentials: Credentials, client: HTTPClient) throws {
        guard let user = credentials[.user] ?? address.user, let password = credentials[.password] else {
            throw StoreError(.other, "WebDAV needs credentials with user and password")
        }
        guard user.cut(at: ":") == nil else { throw StoreError(.other, "a WebDAV user name cannot hold a colon") }
        authorization = "Basic " + Data("\(user):\(password)".utf8).base64EncodedString()
        (self.address, self.client) = (address, client)
    }

    /// Goes a level at a time, since Nextcloud and Apache refuse infinite depth.
    func list(_ folder: String) throws -> [ListedObject] {
        var listing = Listing()
        var level = [try ObjectPath(folder: folder)]
        var isAnyMissing = false
        for _ in 0..<Self.deepest where !level.isEmpty {
            var next: Set<ObjectPath> = []
            try forEachListing(of: level) { folder, entries in
                isAnyMissing = isAnyMissing || entries == nil
                for entry in entries ?? [] where entry.path != .root {
                    let path = folder + entry.path
                    if entry.isFolder {
                        try listing.follow(path.key)
                        next.insert(path)
                    } else {
                        try listing.add(path, size: entry.size, stamp: entry.stamp)
                    }
                }
            }
            level = Array(next)
        }
        guard level.isEmpty else { throw Listing.endless }
        if isAnyMissing { try requireRoot() }
        return listing.objects
    }

    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        let reply = try send(.get(path(of: ObjectPath(key: key)), range: range))
        if let part = try reply.part(range) { return part }
        guard reply.status == 404 else { throw reply.failure() }
        try requireRoot()
        return nil
    }

    /// Many servers keep the half of a PUT that arrived, so the object gets its name only once it is whole.
    func put(_ key: String, _ payload: Payload) throws {
        let object = try ObjectPath(key: key)
        let temporary = "\(path(of: object)).\(Random.bytes(8).hex).tmp"
        let upload = HTTPRequest(
            method: "PUT", path: temporary, headers: ["content-type": "application/octet-stream"], body: payload)
        try makeFolders(through: object.parent)
        do {
            var reply = try send(upload)
            if [404, 409].contains(reply.status) {  // A folder has been removed since it was seen.
                knownFolders.withLock { $0 = [] }
                try makeFolders(through: object.parent)
                reply = try send(upload)
            }
            guard reply.isSuccess else { throw reply.failure() }
            let headers = ["destination": address.origin + path(of: object), "overwrite": "T"]
            reply = try send(HTTPRequest(method: "MOVE", path: temporary, headers: headers))
            // libcurl repeats a request whose kept connection died, and the first may have moved the file.
            if reply.status == 404 { throw StoreError(.interrupted, "\(reply.server) lost track of an upload") }
            guard reply.isSuccess, reply.status != 207 else { throw reply.failure() }
        } catch {
            // The first failure is the one to report. What cannot be removed is a stray file, which does no harm.
            if (error as? StoreError)?.cause != .unreachable {
                _ = try? send(HTTPRequest(method: "DELETE", path: temporary))
            }
            throw error
        }
    }

    func delete(_ key: String) throws {
        let reply = try send(HTTPRequest(method: "DELETE", path: path(of: ObjectPath(key: key))))
        if reply.status == 404 { return try requireRoot() }
        guard reply.isSuccess, reply.status != 207 else { throw reply.failure() }
    }

    func prepare() throws {
        if try !isFolder(.root) { try makeFolder(.root) }
    }

    /// Lists on several threads, and calls `body` on one at a time.
    private func forEachListing(of folders: [ObjectPath], _ body: (ObjectPath, [WebDAVEntry]?) throws -> Void) throws {
        let work = Mutex<(waiting: [ObjectPath], failure: (any Error)?)>((folders, nil))
        Threads.run(min(Self.listingThreads, folders.count)) {
            while let folder = work.withLock({ $0.failure == nil ? $0.waiting.popLast() : nil }) {
                do {
                    let entries = try entries(at: folder, depth: 1)
                    try work.withLock { _ in try body(folder, entries) }
                } catch {
                    work.withLock { $0.failure = $0.failure ?? error }
                }
            }
        }
        if let failure = work.withLock({ $0.failure }) { throw failure }
    }

    /// Nil if nothing is there.
    private func entries(at folder: ObjectPath, depth: Int) throws -> [WebDAVEntry]? {
        let reply = try send(
            HTTPRequest(
                method: "PROPFIND", path: path(of: folder) + "/",
                headers: ["depth": "\(depth)", "content-type": "application/xml; charset=utf-8"],
                body: .bytes(WebDAVEntry.question)))
        switch reply.status {
        case 207: return try WebDAVEntry.entries(in: reply, about: address.path + folder)
        case 404: return nil
        case 200, 405, 501: throw StoreError(.unreachable, "\(reply.server) does not serve WebDAV at this address")
        default: throw reply.failure()
        }
    }

    private func isFolder(_ folder: ObjectPath) throws -> Bool {
        try entries(at: folder, depth: 0)?.contains { $0.path == .root && $0.isFolder } ?? false
    }

    private func requireRoot() throws {
        guard try isFolder(.root) else {
            throw StoreError(.unreachable, "\(address.authority) has no folder /\(address.path.key)")
        }
    }

    /// Never makes the root, whose absence may mean that the server has lost its disk.
    private func makeFolders(through folder: ObjectPath) throws {
        try knownFolders.withLock { known in
            var (missing, next) = ([ObjectPath](), folder)
            while !known.contains(next), missing.last != .root {
                missing.append(next)
                next = next.parent
            }
            do {
                for folder in missing.reversed() {
                    if folder == .root { try requireRoot() } else { try makeFolder(folder) }
                    known.insert(folder)
                }
            } catch let error as StoreError where error.cause == .unreachable && missing.last != .root {
                known = []
                throw StoreError(.interrupted, "a folder on \(address.authority) was removed while it was in use")
            }
        }
    }

    private func makeFolder(_ folder: ObjectPath) throws {
        let reply = try send(HTTPRequest(method: "MKCOL", path: path(of: folder) + "/"))
        // Servers differ in how they say that it is there already, which another device may just have seen to.
        if try reply.status == 201 || isFolder(folder) { return }
        guard [404, 409].contains(reply.status) else { throw reply.failure() }
        throw StoreError(.unreachable, "\(reply.server) has no folder /\((address.path + folder).parent.key)")
    }

    private func path(of object: ObjectPath) -> String { (address.path + object).percentEncoded }

    private func send(_ request: HTTPRequest) throws -> HTTPReply {
        var request = request
        request.headers["authorization"] = authorization
        return try client.send(request)
    }
}
