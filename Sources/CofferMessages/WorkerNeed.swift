/// Something that the worker starts without, and that some of its jobs need.
package enum WorkerNeed: CaseIterable, Sendable {
    case videoLibraries
    case anyFont
    /// Those that a PDF may name without holding them.
    case standardFonts
    /// Poppler's tables for Chinese, Japanese, Korean and Cyrillic.
    case characterMaps
}
