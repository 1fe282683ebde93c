import CofferMessages
import CofferReader
import CofferStore

/// Decides what leaves in a stored file's place. Every way out that hands files to others takes them from here.
///
/// It must stay on the thread that first used it, as its worker must.
final class Stripper {
    /// A file that may not leave, since it cannot be cleaned or watermarked.
    struct Refusal: Error {
        let clause: String
        /// What could not be done to it.
        var action = "stripped"
    }

    /// A video that is larger goes to the worker without the bulk of its media data.
    private static let largestWhole = 16 << 20
    /// How much of its first media data goes along all the same, to be searched for metadata.
    private static let sampled = 1 << 20
    private static let searchWindow = 32 << 10
    private static let mostSearches = 100_000

    let level: Stripping
    /// Whether the level was asked for this time, and is not only the setting's.
    private let isExplicit: Bool
    private let space: Space
    private let monitor: Monitor
    private var runner: ToolRunner?

    /// - Parameter asked: Nil for the `export.strip` setting.
    init(_ asked: Stripping?, in space: Space, monitor: Monitor) throws {
        let setting = try space.withState { try $0.index.entry(.space).text(Setting.exportStrip.field) }
        // A value that a newer Coffer wrote counts as the strictest.
        level = asked ?? setting.map { Stripping(rawValue: $0) ?? .all } ?? .nothing
        (isExplicit, self.space, self.monitor) = (asked != nil, space, monitor)
    }

    /// Whether an attachment only describes its item's picture, and so stays behind.
    func leavesOut(attachment name: String, of record: ItemRecord) -> Bool {
        level != .nothing && record.kind != .note && record.kind != .mail
            && [".xmp", ".json", ".aae"].contains(FileName(name).suffix.lowercased())
    }

    /// Throws a `Refusal` before anything of the file has been handed out.
    func outgoing(_ blob: Blob, at locations: [BlobLocation]?) throws -> OutgoingFile {
        var file = OutgoingFile(blob: blob, locations: locations, storage: space.storage)
        guard level != .nothing, blob.length > 0 else { return file }
        var head: [UInt8] = []
        try file.readOriginal(0..<MediaType.sniffLength) { head += $0 }
        switch StrippingRule(head: head) {
        case .clean(let isVideo): file.copy = try cleanCopy(of: file, isVideo: isVideo)
        case .text: file.whyNotCleaned = "text is written as it is"
        case .container(let what) where !isExplicit:
            file.whyNotCleaned = "Coffer does not clean \(what), or pictures inside"
        case .container(let what): throw Refusal(clause: "Coffer does not clean \(what), or pictures inside")
        case .refuse(let clause): throw Refusal(clause: clause)
        }
        return file
    }

    private func cleanCopy(of file: OutgoingFile, isVideo: Bool) throws -> CleanCopy {
        let size = file.blob.length
        do {
            if isVideo, size > Self.largestWhole, let copy = try cleanCopy(of: file, showing: partsToShow(of: file)) {
                return copy
            }
            guard let copy = try cleanCopy(of: file, showing: [0..<size]) else { throw garbled() }
            return copy
        } catch let error as ReaderError {
            try monitor.checkCancellation()
            throw Refusal(clause: error.description)
        } catch is MalformedMessage {
            throw garbled()
        }
    }

    /// Replaces the worker.
    private func garbled() -> Refusal {
        runner = nil
        return Refusal(clause: "it made the worker send an invalid reply")
    }

    /// Nil if the worker must see more.
    private func cleanCopy(of file: OutgoingFile, showing parts: [Range<Int>]) throws -> CleanCopy? {
        guard parts.reduce(0, { $0 + $1.count }) <= ReadingLimits.fileBytes else {
            throw Refusal(clause: "over \(ReadingLimits.fileBytes >> 30) GiB of it would have to be examined")
        }
        let tool = StripTool(level: level == .all ? .all : .location, size: file.blob.length, held: parts)
        let (outcome, files) = try run(tool, on: parts, of: file)
        return outcome == .done ? try CleanCopy(decoding: files.first ?? [], originalSize: file.blob.length) : nil
    }

    private func partsToShow(of file: OutgoingFile) throws -> [Range<Int>] {
        let size = file.blob.length
        var (parts, start, offset) = ([Range<Int>](), 0, 0)
        for _ in 0..<Self.mostSearches {
            guard offset < size else { return parts + (start < size ? [start..<size] : []) }
            let window = offset..<min(size, offset + Self.searchWindow)
            let bulk = try run(BulkSearch(offset: offset, size: size), on: [window], of: file).outcome
            guard bulk.lowerBound > offset, bulk.upperBound <= size else { throw garbled() }
            offset = bulk.upperBound
            guard !bulk.isEmpty else { continue }
            parts.append(start..<bulk.dropFirst(parts.isEmpty ? Self.sampled : 0).lowerBound)
            start = offset
        }
        throw Refusal(clause: "it has over \(Self.mostSearches) fragments")
    }

    private func run<Tool: WorkerTool>(_ tool: Tool, on parts: [Range<Int>], of file: OutgoingFile) throws -> (
        outcome: Tool.Outcome, files: [[UInt8]]
    ) {
        let input = try MemoryFile()
        for part in parts {
            try file.readOriginal(part) { [monitor] bytes in
                try monitor.checkCancellation()
                try input.append(bytes)
            }
        }
        let runner: ToolRunner
        do {
            runner = try self.runner ?? space.toolRunner(monitor: monitor)
        } catch let error as CofferError where error.code == .failed {
            throw Refusal(clause: "coffer-worker is not installed beside coffer")
        }
        self.runner = runner
        return try runner.run(tool, on: [input])
    }
}
