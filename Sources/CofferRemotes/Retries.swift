import CofferStore
import Glibc

/// Tries again after `interrupted`, and after nothing else.
struct Retries {
    /// The longest waits before each further try, in milliseconds.
    let pauses: [Int]
    let isCancelled: @Sendable () -> Bool

    func run<Value>(_ operation: () throws -> Value) throws -> Value {
        for pause in pauses {
            do {
                return try operation()
            } catch let error as StoreError where error.cause == .interrupted {
                // Threads that failed together should not come back together.
                try wait(milliseconds: Int(Double(pause) * .random(in: 0.5...1)))
            }
        }
        return try operation()
    }

    private func wait(milliseconds: Int) throws {
        var left = milliseconds
        while !isCancelled() {
            guard left > 0 else { return }
            usleep(UInt32(min(left, 50)) * 1000)
            left -= 50
        }
        throw StoreError.cancellation
    }
}

extension StoreError {
    static let cancellation = StoreError(.cancelled, "the transfer was cancelled")
}
