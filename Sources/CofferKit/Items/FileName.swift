/// A file's name, split before its extension.
package struct FileName {
    package let stem: String
    /// With its dot, or empty.
    package let suffix: String

    package init(_ name: String) {
        guard let dot = name.lastIndex(of: "."), dot != name.startIndex, (2...9).contains(name[dot...].count),
            name[dot...].dropFirst().allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber) })
        else {
            (stem, suffix) = (name, "")
            return
        }
        (stem, suffix) = (String(name[..<dot]), String(name[dot...]))
    }
}
