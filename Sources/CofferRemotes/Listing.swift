import CofferStore

/// Objects gathered over many replies, within bounds that no server can stretch.
struct Listing {
    /// Room for two million objects, where a space of a terabyte has some tens of thousands.
    private var bytesLeft = 384 << 20
    private var requestsLeft = 20_000
    private(set) var objects: [ListedObject] = []

    static let endless = StoreError(.other, "the server's listing does not end")

    mutating func add(_ path: ObjectPath, size: Int, stamp: String) throws {
        let object = ListedObject(key: path.key, size: size, stamp: stamp)
        try spend(object.key.utf8.count + stamp.utf8.count + 64)
        objects.append(object)
    }

    /// Counts one more request, for a page or folder that is remembered by `name`.
    mutating func follow(_ name: String) throws {
        requestsLeft -= 1
        try spend(name.utf8.count)
    }

    private mutating func spend(_ bytes: Int) throws {
        bytesLeft -= bytes
        guard bytesLeft >= 0, requestsLeft >= 0 else { throw Self.endless }
    }
}
