import CofferAssist
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// A vault whose assistant talks to a recording endpoint.
final class Consulting: Sendable {
    let fixture: Fixture
    let endpoint: RecordingEndpoint
    let asked = Shared<[ConsentRequest]>([])

    var space: Space { fixture.space }

    init(_ surroundings: Surroundings = Fixture.surroundings) throws {
        (fixture, endpoint) = (try Fixture(surroundings), try RecordingEndpoint())
        try set { ($0.isOn, $0.endpoint, $0.model, $0.search) = (true, endpoint.url, "m", endpoint.url) }
    }

    func set(in space: Space? = nil, _ change: (inout AssistantSettings) -> Void) throws {
        var settings = try (space ?? self.space).assistantSettings()
        change(&settings)
        try (space ?? self.space).setAssistant(settings)
    }

    func assistant(_ answer: ConsentRequest.Answer = .once, in space: Space? = nil, monitor: Monitor = Monitor())
        -> Assistant
    {
        Assistant(space ?? self.space, monitor: monitor) { [asked] request in
            asked.update { $0.append(request) }
            return answer
        }
    }

    @discardableResult
    func note(_ title: String, _ text: String, in folder: String = "") throws -> Item.ID {
        var draft = NoteDraft(title: title, text: text)
        draft.folder = folder
        return try space.addNote(draft).id
    }

    /// The paths and bodies that have come since this was last asked.
    func sent() throws -> String { try endpoint.takeRequests().map { $0.path + " " + $0.body }.joined(separator: "\n") }
}
