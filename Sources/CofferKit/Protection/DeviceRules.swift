import CofferStore

/// The settings of protection that stay on this device. They are read without the index.
struct DeviceRules {
    /// The record that holds them cannot be read. What it might have forbidden then needs the passphrase again.
    let isDamaged: Bool
    private let settings: [String: String]

    init(of keys: SpaceKeys, in vault: Vault) throws {
        let reading = try SyncRecord.file(for: keys, in: vault).read(SyncRecord.init)
        if case .damaged = reading { isDamaged = true } else { isDamaged = false }
        settings = reading.value?.settings ?? [:]
    }

    /// One from a later release counts as the strictest.
    var mode: Mode { isDamaged ? .away : value(of: .mode).map { Mode($0) ?? .maximum } ?? .home }
    var pamService: String? { value(of: .pamService) }
    var camera: String? { value(of: .camera) }
    var audits: Bool { value(of: .audit) != "off" }

    func trustsNetwork(in vault: Vault) -> Bool {
        value(of: .networks).map { !Setting.list($0).isDisjoint(with: vault.surroundings.gateways()) } ?? true
    }

    func requireTrustedNetwork(in vault: Vault) throws {
        guard !trustsNetwork(in: vault) else { return }
        throw CofferError(
            .refused,
            "this space opens only on its trusted networks. `coffer recover`, with the twelve words, lifts that.")
    }

    private func value(of setting: Setting) -> String? {
        settings[setting.name].flatMap { $0 == setting.standard ? nil : $0 }
    }
}

extension Space {
    /// Gives a local setting's value as it is to be stored, once it is known not to lock the user out.
    func proven(_ value: String?, for setting: Setting) throws -> String? {
        guard let value, value != setting.standard else { return nil }
        switch setting.name {
        case Setting.networks.name:
            let here = vault.surroundings.gateways()
            let trusted = Set(Setting.list(value).flatMap { $0 == "here" ? here : [$0] })
            guard !trusted.isDisjoint(with: here) else {
                throw CofferError(
                    .failed,
                    here.isEmpty
                        ? "no router can be seen from here, so the space would not open again."
                        : "this network, \(here[0]), is not among them, so the space would not open again. Add \"here\"."
                )
            }
            return trusted.sorted().joined(separator: ",")
        case Setting.pamService.name:
            // A service's file names code to load, so the passphrase comes before it is tried.
            try withState { try $0.requirePassphrase(to: "change \(setting.name)", spending: false) }
            try vault.authenticate(with: value, of: self)
        case Setting.camera.name where try !storage.isFirst():
            throw CofferError(.refused, "failed tries are shown in the first space, so the camera is set there.")
        default: break
        }
        return value
    }
}

extension State {
    /// The phrase gets past a router or a fingerprint reader that is gone.
    func dropUnlockConditions() throws {
        for setting in [Setting.networks, .pamService] {
            guard try updateSyncRecord({ $0.settings.removeValue(forKey: setting.name) }) != nil else { continue }
            audit(AuditEvent(setting, changedTo: setting.standard))
            storage.notices.post("The setting \(setting.name) is back to \"\(setting.standard)\".")
        }
    }
}
