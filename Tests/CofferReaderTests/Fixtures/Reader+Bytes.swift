import CofferReader
import Foundation
import Testing

/// The folder that holds the test bundle and the programs built with it.
let productsFolder = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
let realWorker = productsFolder.appending(path: "coffer-worker").path

extension Reader {
    /// Shared by the tests that leave their workers unharmed, so that Tesseract loads only once in each.
    static let real = Reader(workerPath: realWorker)

    func read(
        _ bytes: [UInt8], languages: [String] = ["eng"], password: String? = nil, wantsText: Bool = true,
        seconds: Int = 120, onPage: @escaping @Sendable (Int, Int) -> Void = { _, _ in }
    ) throws -> Reading {
        let options = ReadingOptions(
            languages: languages, password: password.map { Array($0.utf8) }, wantsText: wantsText,
            secondsPerPage: seconds)
        let file = try MemoryFile(holding: bytes)
        let reading = read(
            file, as: MediaType(sniffing: bytes), options: options, isCancelled: { false }, onPage: onPage)
        return try #require(reading)
    }
}

extension MemoryFile {
    convenience init(holding bytes: [UInt8]) throws {
        try self.init()
        try bytes.withUnsafeBytes(append)
    }
}

extension Reading {
    /// Which of the words in `expected` are not whole words of a page, ignoring case.
    func missing(_ expected: String, onPage index: Int = 0) -> [String] {
        func words(_ text: String) -> [String] {
            text.lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init)
        }
        let found = Set(words(pages.indices.contains(index) ? pages[index] : ""))
        return words(expected).filter { !found.contains($0) }
    }
}
