/// A library that is loaded on first use. What `coffer doctor` says of it, and what its feature says, come from here.
package struct SystemLibrary: Sendable {
    package let name: String
    /// What cannot be done without it, as a noun.
    package let feature: String
    /// Debian's names, with spaces between them.
    package let packages: String
    /// Loads it if that has not been tried, and says whether it can be used.
    package let load: @Sendable () -> Bool

    package init(_ name: String, for feature: String, packages: String, load: @escaping @Sendable () -> Bool) {
        (self.name, self.feature, self.packages, self.load) = (name, feature, packages, load)
    }

    package var absence: String { absenceOf(name, neededFor: feature, packages: packages) }
}

/// Says that something is not on this machine, and how to get it. The command comes last, so that it can be copied.
package func absenceOf(_ name: String, neededFor feature: String, packages: String) -> String {
    "\(name) is not installed, and is needed for \(feature). Run: apt install \(packages)"
}
