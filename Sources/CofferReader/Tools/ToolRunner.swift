import CofferMessages
import FoundationEssentials

/// Runs tools one after another in a worker of its own, which is replaced after a crash. Like a reader it must never
/// serve two spaces, and it must stay on the thread that first used it.
package final class ToolRunner {
    private let workerPath: String
    private let languages: [LanguageName]
    private let isCancelled: @Sendable () -> Bool
    private var worker: WorkerProcess?

    /// - Parameter languages: Tesseract's names, for tools that read text.
    package init(_ reader: Reader, languages: [String] = [], isCancelled: @escaping @Sendable () -> Bool = { false }) {
        (workerPath, self.isCancelled) = (reader.workerPath, isCancelled)
        self.languages = Array(languages.compactMap(LanguageName.init).prefix(ReadingLimits.languages))
    }

    /// Throws a `ReaderError`, whose clause calls the input "it".
    package func run<Tool: WorkerTool>(
        _ tool: Tool, on inputs: [MemoryFile], seconds: Int = ReadingLimits.secondsPerPage
    )
        throws -> (outcome: Tool.Outcome, files: [[UInt8]])
    {
        guard inputs.count < ReadingLimits.toolFiles else {
            throw ReaderError("there are \(ReadingLimits.toolFiles) files or more")
        }
        for input in inputs {
            let size = try input.seal()
            if let problem = size == 0 ? "it is empty" : Reading(refusingSize: size)?.problem {
                throw ReaderError(problem)
            }
        }
        let settings = try MemoryFile(Array(JSONEncoder().encode(tool)))
        do throws(Setback) {
            let (json, files) = try exchange(Tool.name, [settings] + inputs, seconds: seconds)
            guard let outcome = try? JSONDecoder().decode(Tool.Outcome.self, from: Data(json)) else { throw .garbled }
            return (outcome, files)
        } catch {
            if case .refused = error {} else { worker = nil }
            throw ReaderError(error.clause(page: nil))
        }
    }

    private func exchange(_ name: String, _ inputs: [MemoryFile], seconds: Int) throws(Setback) -> ([UInt8], [[UInt8]])
    {
        let worker: WorkerProcess
        if let running = self.worker { worker = running } else { worker = try WorkerProcess(path: workerPath) }
        self.worker = worker
        func ask(_ request: WorkerRequest, about file: MemoryFile? = nil) throws(Setback) -> WorkerReply {
            try worker.ask(request, about: file, seconds: seconds) { [isCancelled] in !isCancelled() }
        }
        for input in inputs { guard try ask(.input, about: input) == .part([]) else { throw .garbled } }
        let reply = try ask(.run(tool: name, languages: languages))
        if case .refused(let clause) = reply {
            throw .refused(
                String(decoding: clause, as: UTF8.self).filter {
                    $0.asciiValue.map { (32..<127).contains($0) } ?? $0.isLetter
                })
        }
        guard case .ran(let json, let sizes) = reply, sizes.reduce(0, +) <= ReadingLimits.fileBytes else {
            throw .garbled
        }
        var files: [[UInt8]] = []
        for (index, size) in sizes.enumerated() {
            var bytes: [UInt8] = []
            while bytes.count < size {
                guard case .part(let part) = try ask(.output(index, from: bytes.count)),
                    part.count == min(size - bytes.count, ReadingLimits.partBytes)
                else { throw .garbled }
                bytes += part
            }
            files.append(bytes)
        }
        return (json, files)
    }
}
