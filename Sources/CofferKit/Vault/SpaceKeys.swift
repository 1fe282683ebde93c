import CofferCrypto
import CofferStore

/// A space's key, and the key for each purpose.
package struct SpaceKeys: Sendable {
    /// What the agent hands out. The phrase cannot be worked out from it.
    package let root: SecretKey
    let nameSecret: SecretKey
    let names: NameKey
    let segments: SecretKey

    package init(root: SecretKey) {
        self.root = root
        nameSecret = root.derived(for: Context("names"))
        names = NameKey(nameSecret)
        segments = root.derived(for: Context("segments"))
    }

    var dropSecret: SecretKey { root.derived(for: Context("drop")) }
    var accountSecret: SecretKey { root.derived(for: Context("relay account")) }

    /// The records that this key names on a device, in the order in which to delete them. That of a key change is
    /// last: until it goes, it is what keeps a key that was left from writing.
    func localRecords(in vault: Vault) -> [LocalFile] {
        [DeviceRecord.file, SyncRecord.file, PackRecord.file, SlotRecord.file, KeyChange.file].map { $0(self, vault) }
    }

    init(_ phrase: RecoveryPhrase) {
        self.init(root: SecretKey(derivedFrom: phrase.entropy, for: Context("space")))
    }
}
