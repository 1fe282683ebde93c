extension Reading {
    /// The answer for a file that is too large to read, so that a caller need not load it first. Nil if it is not.
    package init?(refusingSize size: Int) {
        guard size > ReadingLimits.fileBytes else { return nil }
        self.init()
        problem = "it is larger than \(ReadingLimits.fileBytes >> 20) MiB"
    }
}
