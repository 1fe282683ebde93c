import CofferMessages
import FoundationEssentials

/// The worker's side of a tool.
protocol RunnableTool: WorkerTool {
    /// Throws a `ToolRefusal` or a `WorkerFault`. Any other error counts as a damaged input.
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]])
}

/// Collects a tool's inputs, runs it, and holds its files until they have been fetched.
struct Toolbox {
    private static let tools: [any RunnableTool.Type] = [
        // One a line, in alphabetical order.
        AssemblePDFs.self,
        BulkSearch.self,
        CheckRedaction.self,
        CleanPage.self,
        ConversionTool.self,
        DrawPage.self,
        FindCorners.self,
        FinishPDF.self,
        ListWords.self,
        LocateWords.self,
        MailTool.self,
        PreparePDF.self,
        PreviewTool.self,
        RedactPage.self,
        SignPDF.self,
        StripTool.self,
    ]

    /// The first holds the settings.
    var inputs: [MappedFile] = []
    private var outputs: [[UInt8]] = []

    mutating func run(_ name: String, recognizer: PageRecognizer) throws -> WorkerReply {
        defer { inputs = [] }
        outputs = []
        guard let tool = Self.tools.first(where: { $0.name == name }) else { return .failed(.badRequest) }
        do {
            return try run(tool, recognizer: recognizer)
        } catch let refusal as ToolRefusal {
            return .refused(Array(refusal.clause.utf8.prefix(ToolRefusal.longest)))
        }
    }

    func part(ofFile index: Int, from offset: Int) -> WorkerReply {
        guard outputs.indices.contains(index) else { return .failed(.badRequest) }
        return .part(Array(outputs[index].dropFirst(offset).prefix(ReadingLimits.partBytes)))
    }

    private mutating func run<Tool: RunnableTool>(_: Tool.Type, recognizer: PageRecognizer) throws -> WorkerReply {
        guard let settings = inputs.first, let tool = try? JSONDecoder().decode(Tool.self, from: Data(settings.bytes))
        else { return .failed(.badRequest) }
        let (outcome, files) = try tool.run(on: Array(inputs.dropFirst()), recognizer: recognizer)
        let json = Array(try JSONEncoder().encode(outcome))
        guard json.count <= ReadingLimits.textBytes / 2, files.count <= ReadingLimits.toolFiles,
            files.reduce(0, { $0 + $1.count }) <= ReadingLimits.fileBytes
        else {
            throw ToolRefusal(
                "the result is over \(ReadingLimits.fileBytes >> 30) GiB or \(ReadingLimits.toolFiles) files")
        }
        outputs = files
        return .ran(outcome: json, sizes: files.map(\.count))
    }
}
