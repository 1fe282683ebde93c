import CofferCrypto
import CofferKit

extension Prompt {
    /// Asks until `check` takes the password, and it has been typed twice.
    func askNewPassword<Value>(_ question: String, _ check: ([UInt8]) throws -> Value) throws -> Value {
        while true {
            var first = try askSecret(question)
            defer { first.wipe() }
            do {
                let value = try check(first)
                var second = try askSecret("The same again: ")
                defer { second.wipe() }
                if first == second { return value }
                try write("They differ. Try again.\n")
            } catch let error as CofferError where error.code == .invalid {
                try write("Try again: \(error)\n")
            }
        }
    }
}
