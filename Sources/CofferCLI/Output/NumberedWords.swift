extension [String] {
    /// The words of a phrase or a share, each after its number, in line.
    var numbered: [String] { enumerated().map { "\($0 < 9 ? " " : "")\($0 + 1). \($1)" } }
}
