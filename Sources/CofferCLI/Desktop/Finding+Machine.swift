import CofferHTTP
import CofferKit
import CofferPlatform
import CofferRemotes
import CofferStore
import Glibc

extension Finding {
    /// The libraries and programs that `coffer` itself turns to for one feature or another.
    static var ofThisMachine: [Finding] {
        let libraries: [(check: String, library: SystemLibrary)] = [
            ("app", .httpServer), ("network", .curl), ("screen lock", .bus), ("keyring", .keyring), ("TPM", .tpm),
            ("PAM", .pam),
        ]
        let editor = Invocation.environment("VISUAL") ?? Invocation.environment("EDITOR")
        return libraries.map {
            Finding(
                check: $0.check, optional: $0.library.name, for: $0.library.feature, packages: $0.library.packages,
                isInstalled: $0.library.load())
        } + [
            Finding(
                check: "certificates", optional: "a list of authorities", for: "HTTPS", packages: "ca-certificates",
                isInstalled: authorities.contains { access($0, R_OK) == 0 }),
            Finding(check: "X11 clipboard", program: "xclip", for: "--copy on X11", package: "xclip"),
            Finding(check: "Wayland clipboard", program: "wl-copy", for: "--copy on Wayland", package: "wl-clipboard"),
            Finding(check: "browser", program: "xdg-open", for: "opening the app by itself", package: "xdg-utils"),
            Finding(
                check: "editor", optional: "an editor", for: "`note edit`", packages: "nano",
                isInstalled: editor != nil || EditorCommand.fallback != nil),
        ]
    }

    private static let authorities = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]

    private init(check: String, program: String, for feature: String, package: String) {
        self.init(
            check: check, optional: program, for: feature, packages: package,
            isInstalled: Subprocess.locate(program) != nil)
    }
}
