import CofferCrypto
import CofferStore

/// Makes this device's facts, and can tell them afterwards from any that only claim to be its own.
///
/// A fact's writer is whatever a holder of the space key says. After a rotation, a device must carry over what it
/// wrote and nothing that a removed device wrote in its name. So half of each version is random, and the other half
/// is a tag that only this device can make.
struct Author {
    let id: Device.ID
    private let key: SecretKey

    init(_ identity: DeviceIdentity) {
        id = DeviceIdentity.id(of: identity.publicKey)
        key = identity.secret.derived(for: Context("versions"))
    }

    func fact(_ assignment: Assignment, about subject: Subject, at time: Int) -> Fact {
        var fact = Fact(
            version: .random(), field: assignment.field.name, rule: assignment.field.rule,
            isAutomatic: assignment.isAutomatic, time: time, writer: id, value: assignment.value,
            blobs: assignment.blobs)
        fact.version = version(of: fact, about: subject)
        return fact
    }

    func wrote(_ fact: Fact, about subject: Subject) -> Bool {
        fact.writer == id && fact.version == version(of: fact, about: subject)
    }

    private func version(of fact: Fact, about subject: Subject) -> Fact.Version {
        let random = Array(fact.version.bytes.prefix(8))
        var bare = fact
        bare.version = .zero
        let message = ByteWriter.encode { writer in
            writer.raw(random + subject.bytes)
            bare.encode(to: &writer)
        }
        return Identifier(bytes: random + key.shortTag(for: message)) ?? fact.version
    }
}
