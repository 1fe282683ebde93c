import CofferStore
import FoundationEssentials

/// One of the devices that hold a space.
public struct Device: Sendable, Equatable {
    typealias ID = Identifier<Device>

    /// 32 hex digits.
    public let id: String
    /// What its user calls it.
    public let name: String
    /// When it last wrote, by its own clock, as far as this device has heard.
    public let lastWrite: Date?
    /// Whether it is this one.
    public let isThis: Bool
    /// Its X25519 key. It has none from a rotation until it has joined again.
    package let publicKey: [UInt8]?

    /// Whether it has yet to join again after a rotation.
    public var mustJoinAgain: Bool { publicKey == nil }
}

extension Subject {
    static func device(_ id: Device.ID) -> Subject { Subject(kind: .device, id: Identifier(id)) }
}

extension State {
    func devices() throws -> [Device] {
        let own = record.map { Author($0.identity).id }
        let times = try index.lastWrites()
        return try index.entries(of: .device).map { entry in
            let id = Device.ID(entry.subject.id)
            return Device(
                id: id.description, name: entry.text(.deviceName) ?? "unnamed",
                lastWrite: times[id].map(Date.init(milliseconds:)),
                isThis: id == own, publicKey: entry[.deviceKey].flatMap { $0.isEmpty ? nil : $0.value })
        }.sorted { ($0.name, $0.id) < ($1.name, $1.id) }
    }

    /// Tells the other devices of this one, unless they know it as it is.
    func introduce() throws {
        let name = try syncRecord().deviceName ?? storage.vault.surroundings.hostName()
        try write { transaction in
            if let identity = record?.identity { try transaction.admit(identity.publicKey, as: name) }
        }
    }
}

extension Transaction {
    func admit(_ publicKey: [UInt8], as name: String) throws {
        try set(
            [Assignment(.deviceName, name), Assignment(.deviceKey, bytes: publicKey)],
            on: .device(DeviceIdentity.id(of: publicKey)))
    }
}

extension Space {
    /// The devices that have synced or been paired.
    public func devices() throws -> [Device] { try withState { try $0.devices() } }

    /// The device that a user means by its name or the start of its id.
    public func device(named name: String) throws -> Device {
        let all = try devices()
        let named = all.filter { $0.name.folded == name.folded }
        let found = named.isEmpty ? all.filter { !name.isEmpty && $0.id.hasPrefix(name.lowercased()) } : named
        guard let device = found.first else {
            throw CofferError(.notFound, "no device is called \"\(name)\". See `coffer device ls`.")
        }
        guard found.count == 1 else {
            throw CofferError(
                .ambiguous, "\"\(name)\" fits several devices. Use an id: \(found.map(\.id).joined(separator: ", "))")
        }
        return device
    }

    /// This device's key, once the space knows of it.
    package func identity() throws -> DeviceIdentity {
        try withState { state in
            try state.introduce()
            guard let identity = state.record?.identity else { throw CofferError(MalformedData()) }
            return identity
        }
    }

    /// The keys of the other devices, which alone may connect to this one.
    package func peerKeys() throws -> [[UInt8]] { try devices().filter { !$0.isThis }.compactMap(\.publicKey) }

    /// Takes a newcomer in, and returns the heads that it must come to hold.
    package func admit(_ publicKey: [UInt8], as name: String) throws -> Set<Identifier<ObjectName>> {
        let name = try Label.name(name, of: "device's name")
        try withState { $0.audit(AuditEvent(.pair, ["device": DeviceIdentity.id(of: publicKey).description])) }
        try change { try $0.admit(publicKey, as: name) }
        return try withState { $0.heads }
    }
}
