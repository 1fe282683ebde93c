import CofferReader
import CofferTestSupport
import Testing

/// `make test-deb` also runs `doctor` where the packages really are missing, and then runs the commands that it gives.
struct DoctorTests {
    /// Each check's level and detail.
    private func report(_ command: String, in shell: Shell, exits status: Int32 = 0) throws -> [String: String] {
        let checks = try shell.run("\(command) doctor --json", exits: status).list("checks")
        return Dictionary(
            uniqueKeysWithValues: checks.map { ("\($0["check"] ?? "")", "\($0["level"] ?? ""): \($0["detail"] ?? "")") }
        )
    }

    @Test func whatOneFeatureLacksLeavesAVaultHealthy() throws {
        let shell = try Shell()
        try shell.run("mkdir lib && touch lib/libsecret-1.so.0 lib/libcurl.so.4")
        let checks = try report("PATH=$PWD LD_LIBRARY_PATH=$PWD/lib \(Programs.coffer)", in: shell)
        let absent = [
            "keyring": "libsecret-1-0", "network": "libcurl4", "X11 clipboard": "xclip", "browser": "xdg-utils",
            "Wayland clipboard": "wl-clipboard", "editor": "nano",
        ]
        for (check, package) in absent {
            let line = try #require(checks[check])
            #expect(line.hasPrefix("optional: ") && line.hasSuffix("Run: apt install \(package)"))
        }
        for check in ["app", "screen lock", "TPM", "PAM", "videos", "fonts", "PDF fonts", "PDF encodings", "objects"] {
            #expect(checks[check]?.hasPrefix("ok: ") == true, "\(check)")
        }
    }

    @Test func theLanguagesThatAreSetAreCheckedWhileUnlocked() throws {
        let shell = try Shell()
        try shell.run("coffer config set ocr.languages eng+xx_yy")
        let line = try #require(report("coffer", in: shell, exits: 1)["OCR languages"])
        #expect(line.hasPrefix("missing: xx_yy ") && line.hasSuffix("apt install tesseract-ocr-xx-yy"))
        try shell.run("coffer lock")
        #expect(try report("coffer", in: shell)["OCR languages"]?.hasSuffix("while the vault is unlocked") == true)
    }

    @Test func aLibraryThatKeepsTheWorkerFromStartingIsNamed() throws {
        let shell = try Shell()
        try shell.run(#"LC_ALL=C sed 's/libqpdf\.so/libxxxx.so/g' \#(Programs.worker) > worker && chmod +x worker"#)
        let line = try #require(report("COFFER_WORKER=$PWD/worker coffer", in: shell, exits: 1)["worker"])
        #expect(line.wholeMatch(of: /missing: .* libxxxx\.so\.(\d+)\. Run: apt install libxxxx\1/) != nil, "\(line)")
    }

    @Test func eachLibraryOfTheWorkerIsGivenThePackageThatHoldsIt() throws {
        let shell = try Shell(bare: true)
        let listing = try shell.run("objdump -p \(Programs.worker) | awk '$1 == \"NEEDED\" { print $2 }'").text
        // The Swift runtime has no version in its files' names, and is inside a release build.
        let libraries = listing.split(separator: "\n").filter { $0.hasPrefix("lib") && $0.contains(".so.") }
        #expect(libraries.count > 10)
        for library in libraries.map({ LinkedLibrary(file: String($0)) }) {
            try shell.run("dpkg -L \(library.debianPackage) | grep -F /\(library.file)")
        }
    }
}
