import CofferHTTP

/// One operation of docs/relay-openapi.json. A route parses, calls `Records` and encodes.
struct Route: Sendable {
    enum Access {
        /// For the operator's own tools, which reach a node by its own address.
        case probe
        case open
        /// Open, but it tries a secret, so it has a tighter rate.
        case guess
        /// Signed by a key that need have no account. It tries a secret too.
        case newcomer
        case owner
        /// For a guest too, if the object is one for pairing.
        case pairing
    }

    enum Body {
        case none
        case json(limit: Int)
        case bytes(limit: Int)

        static let smallJSON = json(limit: 4096)

        var type: String? {
            switch self {
            case .none: nil
            case .json: Response.jsonType
            case .bytes: Response.bytesType
            }
        }

        var limit: Int {
            switch self {
            case .none: 0
            case .json(let limit), .bytes(let limit): limit
            }
        }
    }

    static let all = service + accounts + objects + links + mail

    /// The method and the path, in which one part may be a name in braces.
    let name: String
    let query: [String: Spelling]
    let access: Access
    let body: Body
    let receive: @Sendable (Call) throws -> Reception

    init(
        _ name: String, query: [String: Spelling] = [:], _ access: Access, body: Body,
        receive: @escaping @Sendable (Call) throws -> Reception
    ) {
        (self.name, self.query, self.access, self.body, self.receive) = (name, query, access, body, receive)
    }

    /// With no body.
    init(
        _ name: String, query: [String: Spelling] = [:], _ access: Access,
        answer: @escaping @Sendable (Call) throws -> Response
    ) {
        self.init(name, query: query, access, body: .none) { call in call.gathering { _ in try answer(call) } }
    }

    /// The route that is spelt exactly so, with the values in its path and its query by name.
    static func match(_ request: Request) -> (route: Route, values: [String: String])? {
        let parts = request.target.split(separator: "?", maxSplits: 1, omittingEmptySubsequences: false)
        let line = "\(request.method) \(parts[0])"
        for route in all {
            guard let inPath = route.values(inPath: line) else { continue }
            guard let inQuery = parts.count == 1 ? [:] : route.values(inQuery: parts[1]) else { return nil }
            return (route, inPath.merging(inQuery) { $1 })
        }
        return nil
    }

    private func values(inPath line: String) -> [String: String]? {
        guard let open = name.utf8.firstIndex(of: UInt8(ascii: "{")),
            let close = name.utf8.firstIndex(of: UInt8(ascii: "}"))
        else { return line == name ? [:] : nil }
        let (before, after) = (name.utf8[..<open], name.utf8[close...].dropFirst())
        guard line.utf8.starts(with: before), line.utf8.dropFirst(before.count).suffix(after.count).elementsEqual(after)
        else { return nil }
        let label = String(name[open..<close].dropFirst())
        let text = String(decoding: line.utf8.dropFirst(before.count).dropLast(after.count), as: UTF8.self)
        return Spelling.inPaths[label]?.value(of: text).map { [label: $0] }
    }

    private func values(inQuery text: Substring) -> [String: String]? {
        var (values, last) = ([String: String](), "")
        for pair in text.split(separator: "&", omittingEmptySubsequences: false) {
            let parts = pair.split(separator: "=", omittingEmptySubsequences: false).map(String.init)
            guard parts.count == 2, parts[0] > last, let value = query[parts[0]]?.value(of: parts[1]) else {
                return nil
            }
            (values[parts[0]], last) = (value, parts[0])
        }
        return values
    }
}
