// swift-tools-version: 6.3
import PackageDescription

// In a package of your own, write the address of Coffer's repository here.
let coffer = Context.environment["COFFER_GIT_URL"] ?? "file:///usr/local/src/coffer"

let package = Package(
    name: "StoreAndFind",
    dependencies: [.package(url: coffer, from: "0.1.0")],
    targets: [.executableTarget(name: "StoreAndFind", dependencies: [.product(name: "CofferKit", package: "coffer")])]
)
