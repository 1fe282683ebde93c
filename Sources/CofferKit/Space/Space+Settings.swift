extension Entry {
    var fieldTypes: [String: FieldType] { members(of: Field.fieldTypes).mapValues { FieldType(rawValue: $0.text) } }
}

extension Space {
    /// Every setting's value, by name.
    public func settings() throws -> [String: String] {
        let (space, local) = try withState { (try $0.index.entry(.space), try $0.syncRecord().settings) }
        let defaults = [Setting.deviceName.name: vault.surroundings.hostName()]
        return Dictionary(
            uniqueKeysWithValues: Setting.all.map { setting in
                (
                    setting.name,
                    setting.isLocal
                        ? local[setting.name] ?? defaults[setting.name] ?? setting.standard : setting.value(in: space)
                )
            })
    }

    /// Changes a setting. Nil brings back its standard value. One that takes protection away needs the passphrase
    /// again: see `confirm`.
    public func set(_ name: String, to value: String?) throws {
        let setting = try Setting.named(name)
        let value = try value.map(setting.checked)
        guard setting.isLocal else {
            return try change { try $0.set([Assignment(setting.field, value ?? "")], on: .space) }
        }
        let stored = try proven(value, for: setting)
        try withState { state in
            let (old, new) = (try state.syncRecord().settings[name] ?? setting.standard, stored ?? setting.standard)
            guard old != new else { return }
            if setting.loosens(old, new) { try state.requirePassphrase(to: "change \(name)") }
            try state.updateSyncRecord { $0.settings[name] = stored }
            state.audit(AuditEvent(setting, changedTo: new))
            if name == Setting.camera.name { try Camera(vault: vault).publish(stored, under: vault.deviceSecret()) }
        }
    }

    /// The user's own fields that have been given a type.
    public func fieldTypes() throws -> [String: FieldType] {
        try withState { try $0.index.entry(.space).fieldTypes }
    }

    /// Gives a field a type, against which new values are checked. Nil takes it away. Stored values stay as they are.
    public func defineField(_ name: String, as type: FieldType?) throws {
        let name = try Label.name(name, of: "field's name")
        if let type, !FieldType.all.contains(type) {
            let known = FieldType.all.map(\.rawValue).joined(separator: ", ")
            throw CofferError(.invalid, "there is no field type \"\(type.rawValue)\". There are: \(known).")
        }
        try change { transaction in
            let existing = try transaction.entry(.space).fieldTypes.keys.first { $0.lowercased() == name.lowercased() }
            guard existing != nil || type != nil else { throw CofferError(.notFound, "there is no field \"\(name)\".") }
            try transaction.set([Assignment(Field.fieldTypes[existing ?? name], type?.rawValue ?? "")], on: .space)
        }
    }
}
