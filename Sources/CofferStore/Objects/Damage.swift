import CofferCrypto

/// Nil if the bytes are absent, unreadable or not authentic. Any other failure says nothing of them, and is thrown.
package func ignoringDamage<Value>(_ body: () throws -> Value?) throws -> Value? {
    do {
        return try body()
    } catch CryptoError.notAuthentic {
        return nil
    } catch let error as SystemError where error.isDamage {
        return nil
    }
}
