import CofferKit
import CofferRemotes
import CofferStore
import FoundationEssentials

/// What a web search found.
public struct Research: Sendable {
    /// One page. Nothing is fetched from it.
    public struct Result: Sendable {
        /// On one line.
        public let title: String
        /// It begins with `http://` or `https://`.
        public let url: String
        /// What the search engine quotes of it.
        public let snippet: String

        /// Nil unless the address is a web page's.
        package init?(title: String, url: String, snippet: String) {
            guard url.utf8.count <= 4096, ["http://", "https://"].contains(where: url.lowercased().hasPrefix),
                url == url.line(limit: 4096), !url.contains(where: { " <>".contains($0) })
            else { return nil }
            (self.title, self.url, self.snippet) = (title.line(limit: 200), url, snippet.line(limit: 2000))
        }

        /// For `Space.addNote`.
        public var note: NoteDraft {
            var note = NoteDraft(title: title.isEmpty ? url : title, text: snippet.asMarkdown + "\n<\(url)>\n")
            note.fields["source"] = url
            return note
        }
    }

    /// The best first, 10 at most.
    public let results: [Result]
    /// What the leak check found, or why it could not run.
    public let warnings: [String]
}

extension Assistant {
    private struct Page: Decodable {
        struct Hit: Decodable {
            let title: String?
            let url: String?
            let content: String?
        }

        let results: [Hit]
    }

    /// Searches the web through the user's SearXNG. The user is asked only if the leak check warns.
    public func research(_ query: String) throws -> Research {
        let (settings, query) = (try space.assistantSettings(), query.line(limit: 501))
        guard settings.isOn, !settings.search.isEmpty else {
            throw CofferError(.refused, "research is off. `coffer ai on --search URL` names your SearXNG.")
        }
        guard (1...500).contains(query.unicodeScalars.count) else {
            throw CofferError(.invalid, "a search has from 1 to 500 characters.")
        }
        let service = try WebService(typed: settings.search)
        // Even on loopback it passes the query on to the web.
        let destination = Destination(host: service.host, isLocal: false, model: "")
        let errand = try begin(
            .init(
                action: "research", what: "your search", destination: destination, selection: .explicit,
                parcels: [Parcel(sources: [], texts: [query])]),
            under: settings)
        let parcel = errand.parcels[0]
        let path = service.path.hasSuffix("/search") ? service.path : service.path + "/search"
        let page = try errand.send(
            parcel, to: service, target: "\(path)?format=json&q=\(parcel.texts[0].percentEncoded)", json: nil, tokens: 0
        ) {
            WholeReader { reply in
                guard let page = try? JSONDecoder().decode(Page.self, from: Data(reply)) else {
                    throw service.fault("did not answer as SearXNG does")
                }
                return page
            }
        }
        let results = page.results.lazy.compactMap {
            Research.Result(title: $0.title ?? "", url: $0.url ?? "", snippet: $0.content ?? "")
        }
        return Research(results: Array(results.prefix(10)), warnings: errand.warnings)
    }
}
