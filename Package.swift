// swift-tools-version: 6.3
import PackageDescription

let package = Package(
    name: "Coffer",
    products: [
        .library(name: "CofferKit", targets: ["CofferKit", "CofferOTP"]),
        .library(name: "CofferSync", targets: ["CofferSync"]),
        .library(name: "CofferImport", targets: ["CofferImport"]),
        .library(name: "CofferAssist", targets: ["CofferAssist"]),
        .executable(name: "coffer", targets: ["coffer"]),
        .executable(name: "coffer-worker", targets: ["CofferWorker"]),
        .executable(name: "coffer-relay", targets: ["coffer-relay"]),
        .executable(name: "coffer-samples", targets: ["CofferSamplesTool"]),
    ],
    targets: [
        .systemLibrary(name: "COpenSSL", providers: [.apt(["libssl-dev"])]),
        .systemLibrary(name: "CSodium", providers: [.apt(["libsodium-dev"])]),
        .systemLibrary(name: "CArgon2", providers: [.apt(["libargon2-dev"])]),
        .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
        .systemLibrary(name: "CUTF8Proc", providers: [.apt(["libutf8proc-dev"])]),
        .systemLibrary(name: "CExpat", providers: [.apt(["libexpat1-dev"])]),
        .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),
        .target(name: "CSystem"),
        .target(name: "CLoader"),
        .target(name: "CCurl", dependencies: ["CLoader"]),
        .target(name: "CTPM", dependencies: ["CLoader"]),
        .target(name: "CKeyring", dependencies: ["CLoader"]),
        .target(name: "CPAM", dependencies: ["CLoader"]),
        .target(name: "CBus", dependencies: ["CLoader"]),
        .target(name: "CHTTPServer", dependencies: ["CLoader"]),

        .target(name: "CofferCrypto", dependencies: ["COpenSSL", "CSodium", "CArgon2"]),
        .target(name: "CofferStore", dependencies: ["CofferCrypto", "CSystem"]),
        .target(name: "CofferPeers", dependencies: ["CofferStore", "CofferCrypto", "CSystem"]),
        .target(name: "CofferHTTP", dependencies: ["CofferCrypto", "CofferPeers", "CofferStore", "CHTTPServer"]),
        .target(name: "CofferRelayMessages", dependencies: ["CofferStore", "CofferCrypto"]),
        .target(name: "CofferRemotes", dependencies: ["CofferStore", "CofferCrypto", "CofferRelayMessages", "CCurl"]),
        .target(name: "CofferOTP", dependencies: ["CofferCrypto"]),
        .target(
            name: "CofferPlatform", dependencies: ["CofferStore", "CofferCrypto", "CTPM", "CKeyring", "CPAM", "CBus"]),
        .target(
            name: "CofferKit",
            dependencies: [
                "CofferCrypto", "CofferMessages", "CofferOTP", "CofferPlatform", "CofferReader", "CofferRelayMessages",
                "CofferStore", "CSQLite", "CSystem", "CUTF8Proc",
            ]),
        .target(
            name: "CofferImport",
            dependencies: ["CofferCrypto", "CofferKit", "CofferOTP", "CofferStore", "CExpat", "CUTF8Proc", "CZlib"]),
        .target(
            name: "CofferSync",
            dependencies: ["CofferCrypto", "CofferKit", "CofferPeers", "CofferRemotes", "CofferStore"]),
        .target(name: "CofferJSON", dependencies: ["CofferKit"]),
        .target(name: "CofferAssist", dependencies: ["CofferJSON", "CofferKit", "CofferRemotes", "CofferStore"]),
        .target(
            name: "CofferWeb",
            dependencies: [
                "CofferAssist", "CofferCrypto", "CofferHTTP", "CofferImport", "CofferJSON", "CofferKit",
                "CofferMessages", "CofferPeers", "CofferRemotes", "CofferStore", "CofferSync",
            ],
            exclude: ["App"], plugins: ["EmbedApp"]),
        .plugin(name: "EmbedApp", capability: .buildTool()),
        .target(
            name: "CofferCLI",
            dependencies: [
                "CofferAssist", "CofferCrypto", "CofferHTTP", "CofferImport", "CofferJSON", "CofferKit",
                "CofferMessages", "CofferPeers", "CofferPlatform", "CofferReader", "CofferRemotes", "CofferStore",
                "CofferSync", "CofferWeb", "CSystem", "CUTF8Proc",
            ]),
        .executableTarget(name: "coffer", dependencies: ["CofferCLI"]),

        .systemLibrary(name: "CSeccomp", providers: [.apt(["libseccomp-dev"])]),
        // vips.pc has a flag that SwiftPM refuses, and all that its headers need is GLib's search path.
        .systemLibrary(name: "CVips", pkgConfig: "gobject-2.0", providers: [.apt(["libvips-dev"])]),
        .systemLibrary(name: "CPoppler", pkgConfig: "poppler-glib", providers: [.apt(["libpoppler-glib-dev"])]),
        .systemLibrary(name: "CTesseract", providers: [.apt(["libtesseract-dev", "libleptonica-dev"])]),
        .systemLibrary(name: "CUchardet", providers: [.apt(["libuchardet-dev"])]),
        .systemLibrary(name: "CZBar", providers: [.apt(["libzbar-dev"])]),
        .systemLibrary(name: "CZint", providers: [.apt(["libzint-dev"])]),
        .systemLibrary(name: "CQPDF", providers: [.apt(["libqpdf-dev"])]),
        .systemLibrary(name: "CFontconfig", providers: [.apt(["libfontconfig-dev"])]),
        .target(name: "CZXing", linkerSettings: [.linkedLibrary("ZXing")]),
        .target(name: "CChannel"),
        .target(name: "CVideo", dependencies: ["CLoader"]),
        .target(name: "CTesseractPaths", linkerSettings: [.linkedLibrary("tesseract")]),
        .systemLibrary(name: "CLibXML", pkgConfig: "libxml-2.0", providers: [.apt(["libxml2-dev"])]),
        .systemLibrary(name: "CGsf", pkgConfig: "libgsf-1", providers: [.apt(["libgsf-1-dev"])]),
        // gmime-3.0.pc has flags that SwiftPM refuses, so the worker names the headers' folder itself.
        .systemLibrary(name: "CGMime", pkgConfig: "gobject-2.0", providers: [.apt(["libgmime-3.0-dev"])]),

        .target(name: "CofferMessages", dependencies: ["CChannel"]),
        .target(name: "CofferReader", dependencies: ["CofferMessages", "CofferStore", "CChannel"]),
        .target(name: "CofferSandbox", dependencies: ["CSeccomp"]),
        .target(name: "CofferStripping", dependencies: ["CofferMessages", "CExpat", "CZlib"]),
        .executableTarget(
            name: "CofferWorker",
            dependencies: [
                "CofferMessages", "CofferSandbox", "CVips", "CPoppler", "CTesseract", "CUchardet", "CZBar", "CZint",
                "CZXing", "CExpat", "CLibXML", "CGsf", "CGMime", "CVideo", "CQPDF", "CZlib", "CofferStripping",
                "CTesseractPaths", "CFontconfig",
            ],
            swiftSettings: [.unsafeFlags(["-Xcc", "-I/usr/include/gmime-3.0"])]),

        .target(
            name: "CofferRelayMail",
            dependencies: ["CofferCrypto", "CofferRelayMessages", "CofferSandbox", "CofferStore", "CGMime", "CSystem"],
            swiftSettings: [.unsafeFlags(["-Xcc", "-I/usr/include/gmime-3.0"])]),

        .systemLibrary(name: "CPostgres", providers: [.apt(["libpq-dev"])]),
        .target(
            name: "CofferRelay",
            dependencies: [
                "CofferCrypto", "CofferHTTP", "CofferPeers", "CofferRelayMail", "CofferRelayMessages", "CofferRemotes",
                "CofferStore", "CPostgres", "CSQLite", "CSystem",
            ],
            exclude: ["App"], plugins: ["EmbedApp"]),
        .executableTarget(name: "coffer-relay", dependencies: ["CofferRelay"]),

        .target(name: "CofferSamples", dependencies: ["CVips", "CPoppler"]),
        .executableTarget(name: "CofferSamplesTool", dependencies: ["CofferSamples"]),

        .target(name: "CofferTestSupport", dependencies: ["CofferStore"], path: "Tests/CofferTestSupport"),
        .testTarget(name: "CofferCryptoTests", dependencies: ["CofferCrypto", "CofferStore", "CofferTestSupport"]),
        .testTarget(name: "CofferStoreTests", dependencies: ["CofferCrypto", "CofferStore", "CofferTestSupport"]),
        .testTarget(
            name: "CofferPeersTests", dependencies: ["CofferCrypto", "CofferPeers", "CofferStore", "CofferTestSupport"]),
        .testTarget(
            name: "CofferRemotesTests",
            dependencies: ["CofferCrypto", "CofferPeers", "CofferRemotes", "CofferStore", "CofferTestSupport"]),
        .testTarget(
            name: "CofferRelayMailTests",
            dependencies: ["CofferCrypto", "CofferRelayMail", "CofferRelayMessages", "CofferStore"]),
        .testTarget(
            name: "CofferPlatformTests",
            dependencies: ["CofferCrypto", "CofferPlatform", "CofferStore", "CofferTestSupport"]),
        .testTarget(
            name: "CofferKitTests",
            dependencies: [
                "CofferAssist", "CofferCrypto", "CofferHTTP", "CofferKit", "CofferPeers", "CofferSamples",
                "CofferStore", "CofferSync", "CofferTestSupport", "CofferWeb",
            ]),
        .testTarget(name: "CofferOTPTests", dependencies: ["CofferOTP", "CofferStore", "CofferTestSupport"]),
        .testTarget(
            name: "CofferImportTests",
            dependencies: [
                "CofferCrypto", "CofferImport", "CofferKit", "CofferOTP", "CofferStore", "CofferTestSupport",
            ]),
        .testTarget(
            name: "CofferCLITests",
            dependencies: ["CofferCLI", "CofferKit", "CofferReader", "CofferStore", "CofferTestSupport"]),
        .executableTarget(name: "SandboxProbe", dependencies: ["CofferSandbox"], path: "Tests/SandboxProbe"),
        .executableTarget(
            name: "DesktopProbe", dependencies: ["CofferCLI", "CofferKit", "CofferStore"], path: "Tests/DesktopProbe"),
        .executableTarget(
            name: "PlatformProbe", dependencies: ["CofferCrypto", "CofferPlatform", "CofferStore"],
            path: "Tests/PlatformProbe"),
        .testTarget(name: "CofferReaderTests", dependencies: ["CofferReader", "CofferMessages", "CofferSamples"]),
    ],
    cxxLanguageStandard: .cxx17
)

// The fuzz targets are a program for `make fuzz`, and otherwise a test that replays their inputs.
let fuzzed: [Target.Dependency] = [
    "CofferImport", "CofferHTTP", "CofferRemotes", "CofferRelayMail", "CofferStripping", "CofferTestSupport",
]
package.targets.append(
    Context.environment["COFFER_FUZZ"] == nil
        ? .testTarget(name: "CofferFuzzTests", dependencies: fuzzed, exclude: ["Program.swift"])
        : .executableTarget(
            name: "coffer-fuzz", dependencies: fuzzed, path: "Tests/CofferFuzzTests", exclude: ["ReplayTests.swift"]))

// For `.ci/run`. As a setting of the shipped targets, it lets one build serve the type check and the tests.
if Context.environment["COFFER_WARNINGS_AS_ERRORS"] != nil {
    for target in package.targets
    where target.name.lowercased().hasPrefix("coffer") && target.path == nil && !target.isTest {
        target.swiftSettings = (target.swiftSettings ?? []) + [.treatAllWarnings(as: .error)]
    }
}
