import CBus
import CKeyring
import CPAM
import CTPM
import CofferStore

extension SystemLibrary {
    package static let bus = SystemLibrary("libdbus", for: "locking with the screen", packages: "libdbus-1-3") {
        coffer_bus_load()
    }
    package static let keyring = SystemLibrary("libsecret", for: "the keyring", packages: "libsecret-1-0") {
        coffer_keyring_load()
    }
    package static let pam = SystemLibrary("libpam", for: "the setting device.pam", packages: "libpam0g") {
        coffer_pam_load()
    }
    package static let tpm = SystemLibrary(
        "tpm2-tss", for: "the TPM", packages: "libtss2-esys-3.0.2-0 libtss2-tctildr0"
    ) { coffer_tpm_load() }
}
