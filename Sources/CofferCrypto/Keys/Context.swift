/// What a key or a sealed stream is for: the format version, a purpose and, where there are many, an id.
package struct Context: Sendable {
    package let bytes: [UInt8]

    package init(_ purpose: String, id: [UInt8] = []) {
        bytes = Array("coffer/1/\(purpose)".utf8) + [0] + id
    }
}
