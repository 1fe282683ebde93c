/// Anything that can list, read a range of, put and delete objects. It is not trusted with anything else.
///
/// A key is a path such as `packs/3f/3f9a…`, relative to the store's root. Methods block, and may be called from
/// several threads at once.
package protocol ObjectStore: Sendable {
    /// Every object at any depth below a folder, in any order, with whatever stray files are there. A folder that is
    /// not there has none. A store whose root is not there throws `unreachable`, and never passes for an empty one.
    func list(_ folder: String) throws -> [ListedObject]

    /// Part of an object: less at its end, nothing past it, and nil if there is no such object.
    func read(_ key: String, range: Range<Int>) throws -> [UInt8]?

    /// Stores an object, making folders below the root as needed. It appears whole or not at all, and is as durable
    /// as the store can make it on return. Callers never put two different objects under one key.
    func put(_ key: String, _ payload: Payload) throws

    /// An object that is not there is no error.
    func delete(_ key: String) throws

    /// Makes the store's root if it is missing and what holds it is there. Only setting up a remote does this.
    func prepare() throws
}

package struct ListedObject: Sendable, Hashable {
    package let key: String
    package let size: Int
    /// Whatever the store has that changes when the object does, such as an entity tag or a time. It may be empty.
    package let stamp: String

    package init(key: String, size: Int, stamp: String) { (self.key, self.size, self.stamp) = (key, size, stamp) }
}

/// The bytes of an object that is being put. They can be read again, for another try.
package enum Payload: Sendable {
    case bytes([UInt8])
    /// All of an open file, which is read by offset.
    case file(File)

    package func size() throws -> Int {
        switch self {
        case .bytes(let bytes): bytes.count
        case .file(let file): try file.status().size
        }
    }

    /// Fills the buffer, and returns less only at the end.
    package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
        switch self {
        case .file(let file): return try file.read(into: buffer, at: offset)
        case .bytes(let bytes):
            let part = bytes.dropFirst(offset).prefix(buffer.count)
            part.withUnsafeBytes(buffer.copyMemory)
            return part.count
        }
    }
}

/// A store's failure. It says nothing about whether an object exists.
package struct StoreError: Error, CustomStringConvertible {
    package enum Cause: Sendable {
        /// Not mounted, not found, refusing connections, or with a certificate that is not trusted.
        case unreachable
        /// The credentials are wrong or expired, or the clock is too far off for them.
        case denied
        case full
        /// A connection was cut, or the store was busy. Another try may work.
        case interrupted
        case cancelled
        case other
    }

    package let cause: Cause
    /// A lower-case clause that names the cause, and holds no credential.
    package let description: String

    package init(_ cause: Cause, _ description: String) { (self.cause, self.description) = (cause, description) }
}
