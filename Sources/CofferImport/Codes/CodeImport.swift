import CofferKit
import CofferOTP

/// The codes in other authenticators' exports. Reading stores nothing, and leaves duplicates in.
public struct CodeImport: Sendable {
    /// The most bytes that a source can have.
    public static let largestSource = 64 << 20
    /// The most entries that one import reads, skipped ones included.
    public static let mostEntries = 100_000

    /// The names of the formats that were found, each once.
    public var formats: [String] = []
    /// In the order of the sources, and of each source's entries.
    public var entries: [CodeEntry] = []
    /// Each entry, source and missing part that gave no code. Entries are numbered from 1 in their source.
    public var skipped: [Skipped] = []

    package init(entries: [CodeEntry] = []) { self.entries = entries }

    /// Reads files and the texts of QR codes, each in the format that its content shows.
    ///
    /// `password` is called at most once for a source, and only if that is encrypted. A `CofferError` from it fails
    /// that source, unless it is `.cancelled`; that, and any other error, ends the import.
    ///
    /// A source that cannot be read is listed in `skipped`, unless none can be. Then this throws the first one's
    /// `CofferError`: `.locked` for a wrong password (or damage, where the format cannot tell), `.damaged`,
    /// `.newerFormat`, or `.invalid` for an unknown format or one past a limit.
    public static func read(
        _ sources: [(name: String, bytes: [UInt8])], password: (_ sourceName: String) throws -> CodePassword
    ) throws -> CodeImport {
        var result = CodeImport()
        var (parts, failures, count, anyWasRead) = (TransferParts(), [CofferError](), 0, false)
        let manifest = SteamManifest(among: sources.map(\.bytes))
        for (name, bytes) in sources {
            var interruption: (any Error)?
            do {
                let file = try CodeFile(bytes, manifest: manifest) {
                    do { return try password(name) } catch {
                        if ((error as? CofferError)?.code ?? .cancelled) == .cancelled { interruption = error }
                        throw error
                    }
                }
                try CodeFile.check(count: count + file.records.count)
                count += file.records.count
                result.add(file, named: name)
                if !file.formats.isEmpty || !file.records.isEmpty { anyWasRead = true }  // A manifest does not count.
                for part in file.parts { parts.insert(part, from: name) }
            } catch {
                if let interruption { throw interruption }
                let failure = CofferError(readingCodes: error)
                failures.append(CofferError(failure.code, "cannot import \(name): \(failure)"))
                result.skipped.append(Skipped(source: name, sentence: failure.description))
            }
        }
        if let first = failures.first, !anyWasRead {
            throw CofferError(first.code, "\(first)" + (failures.count > 1 ? " No other source could be read." : ""))
        }
        result.skipped += parts.missing
        return result
    }

    private mutating func add(_ file: CodeFile, named name: String) {
        for format in file.formats where !formats.contains(format) { formats.append(format) }
        for (index, record) in file.records.enumerated() {
            switch record {
            case .usable(let entry): entries.append(entry)
            case .unusable(let issuer, let account, let reason):
                let source = "\(name), " + CodeRecord.title(at: index, issuer: issuer, account: account)
                skipped.append(Skipped(source: source, sentence: reason))
            }
        }
    }
}

extension Skipped {
    fileprivate init(source: String, sentence: String) {
        self.init(source: source, reason: sentence.hasSuffix(".") ? String(sentence.dropLast()) : sentence)
    }
}
