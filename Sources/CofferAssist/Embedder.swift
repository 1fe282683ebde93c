import CofferJSON
import CofferKit
import CofferRemotes
import FoundationEssentials

/// The endpoint on loopback that turns texts into vectors for the leak check.
struct Embedder {
    let destination: Destination
    private let service: WebService

    init(_ settings: AssistantSettings) throws {
        service = try WebService(typed: settings.embeddingEndpoint)
        destination = Destination(host: service.host, isLocal: service.isLoopback, model: settings.embeddingModel)
    }

    /// It is a check on this computer, and so uses no budget.
    func embed(_ errand: Errand, _ parcel: Errand.Cleared) throws -> [[Float]] {
        let body: JSON = ["model": JSON(destination.model), "input": JSON(parcel.texts)]
        return try errand.send(parcel, to: service, target: service.route("embeddings"), json: body.bytes, tokens: 0) {
            WholeReader { reply in
                let rows = (try? JSONDecoder().decode(Reply.self, from: Data(reply)))?.data.map(\.embedding) ?? []
                guard rows.count == parcel.texts.count,
                    rows.allSatisfy({
                        $0.count == rows[0].count && $0.contains { $0 != 0 } && $0.allSatisfy(\.isFinite)
                    })
                else { throw service.fault("did not give a vector for each text") }
                return rows
            }
        }
    }

    private struct Reply: Decodable {
        struct Row: Decodable { let embedding: [Float] }

        let data: [Row]
    }
}
