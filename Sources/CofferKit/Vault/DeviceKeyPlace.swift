import CofferCrypto
import CofferPlatform
import CofferStore

/// Where a vault keeps the secret that every passphrase needs beside itself. Later releases may add places.
public struct DeviceKeyPlace: Hashable, Sendable {
    /// `file`, `keyring` or `tpm`.
    public let name: String
    fileprivate var address = ""

    /// In the vault's folder.
    public static let file = DeviceKeyPlace(name: "file")
    /// In the desktop's Secret Service.
    public static let keyring = DeviceKeyPlace(name: "keyring")

    /// In a TPM 2.0, which then also signs the audit log.
    ///
    /// - Parameter address: A TCTI on this machine, or nil for `device:/dev/tpmrm0`.
    public static func tpm(at address: String? = nil) -> DeviceKeyPlace {
        DeviceKeyPlace(name: "tpm", address: address ?? TPM.standardAddress)
    }
}

extension DeviceSecret.Home {
    var place: DeviceKeyPlace {
        switch self {
        case .file: .file
        case .keyring: .keyring
        case .tpm(let address, _, _): .tpm(at: address)
        }
    }

    fileprivate init(storing key: SecretKey, in place: DeviceKeyPlace) throws {
        switch place {
        case .file: self = .file
        case .keyring:
            let id = Random.bytes(16)
            try Keyring(id: id).store(key)
            self = .keyring(id: id)
        default:
            let auth = SecretKey.random()
            self = .tpm(
                address: place.address, index: try TPM(address: place.address).store(key, auth: auth), auth: auth)
        }
    }

    fileprivate func vacate() throws {
        switch self {
        case .file: break
        case .keyring(let id): try Keyring(id: id).remove()
        case .tpm(let address, let index, let auth): try TPM(address: address).remove(at: index, auth: auth)
        }
    }
}

extension Vault {
    /// Where the device secret is.
    public func deviceKeyPlace() throws -> DeviceKeyPlace {
        try requireReadable()
        return try withPublicErrors { try (DeviceSecret.home(in: self) ?? deviceSecret().home).place }
    }
}

extension Space {
    /// Moves the device secret, for every space of the vault. It needs the passphrase again: see `confirm`.
    public func moveDeviceKey(to place: DeviceKeyPlace) throws {
        try withState { state in
            try state.requirePassphrase(to: "move the device secret")
            let old = try vault.deviceSecret()
            guard old.home.place != place else { return }
            do {
                let new = DeviceSecret(key: old.key, home: try .init(storing: old.key, in: place))
                guard try DeviceSecret.fetch(from: new.home)?.key ?? old.key == old.key else {
                    throw CofferError(.failed, "the \(place.name) did not give the secret back. Nothing was changed.")
                }
                try new.write(to: vault)
            } catch let error as PlatformError {
                throw CofferError(.failed, "the device secret stays where it was: \(error).")
            }
            state.audit(AuditEvent(.deviceKey, ["to": place.name]))
            do {
                try old.home.vacate()
            } catch {
                notify("Warning: the \(old.home.place.name) still has a copy of the device secret: \(error).")
            }
        }
    }
}
