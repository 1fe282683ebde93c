import CofferCrypto
import CofferStore

/// The secret that makes this device itself within one space. It never leaves the device.
package struct DeviceIdentity: Equatable, Sendable {
    /// An X25519 key, with which it proves itself to its peers.
    package let secret: SecretKey

    package static func random() -> DeviceIdentity { DeviceIdentity(secret: .random()) }

    package var publicKey: [UInt8] { X25519.publicKey(of: secret) }

    static func id(of publicKey: [UInt8]) -> Device.ID { Identifier(derivedFrom: Context("device", id: publicKey)) }
}
