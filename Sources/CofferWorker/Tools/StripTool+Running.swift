import CofferMessages
import CofferStripping

extension StripTool: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        let copy = try withExtendedLifetime(input) { try cleanCopy(from: input.bytes) }
        return copy.map { (.done, [$0.encoded]) } ?? (.needsWholeFile, [])
    }
}

extension BulkSearch: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        return (try withExtendedLifetime(input) { try bulk(in: input.bytes) }, [])
    }
}
