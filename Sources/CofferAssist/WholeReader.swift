/// For a reply that is read once it is whole, and counts no tokens.
final class WholeReader<Value>: ReplyReader {
    let tokens: Int? = nil
    private let read: ([UInt8]) throws -> Value

    init(_ read: @escaping ([UInt8]) throws -> Value) { self.read = read }

    func take(_ bytes: UnsafeRawBufferPointer) {}
    func finish(body: [UInt8]) throws -> Value { try read(body) }
}
