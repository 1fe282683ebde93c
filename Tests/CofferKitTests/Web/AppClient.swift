import CofferHTTP
import CofferKit
import FoundationEssentials

@testable import CofferWeb

/// The app's routes on an open space, with no server or agent between. Tests/Browser has those.
struct AppClient {
    let open: OpenSpace
    let desk: Desk

    init(_ space: Space) throws {
        desk = Desk(space.vault) { _ in }
        open = desk.adopt(try OpenSpace(space, lease: nil))
    }

    /// - Parameter route: Such as `GET items`.
    func bytes(_ route: String, _ body: String = "{}") throws -> [UInt8] {
        let words = route.split(separator: " ")
        let request = Request(method: String(words[0]), path: "/api/\(words[1])")
        let reception = try Route.receive(request, at: desk, token: Token())
        if !request.isReading { try Array(body.utf8).withUnsafeBytes(reception.append) }
        let response = try reception.finish()
        var bytes: [UInt8] = []
        try response.read(0..<response.size) { bytes += $0 }
        return bytes
    }

    func text(_ route: String, _ body: String = "{}") throws -> String {
        String(decoding: try bytes(route, body), as: UTF8.self)
    }

    /// Exports an item, and fetches the copy as a browser would.
    func download(_ id: Item.ID) throws -> [UInt8] {
        let offer = try text("POST items/\(id)/export").split(separator: "?")[0].split(separator: "/").last ?? ""
        return try bytes("GET downloads/\(offer)")
    }
}
