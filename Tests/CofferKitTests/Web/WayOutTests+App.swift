import CofferPeers
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferWeb

/// The ways out of the JSON API and of `receive`. Each is named by its route.
extension WayOutTests {
    var waysOfTheApp: [Way] {
        /// - Parameter sign: What the answer has only if nothing was withheld.
        func way(
            _ route: String, _ kind: Kind, of item: KeyPath<Subjects, Item.ID> = \.pdf, _ body: String = "{}",
            sign: String? = nil
        ) -> Way {
            let run = { (space: Space, items: Subjects) -> Outcome in
                let (client, id) = (try AppClient(space), items[keyPath: item].description)
                if kind == .appSecret, space.storage.clearance.hasPassphrase {
                    try client.open.confirm(Fixture.passphrase)
                }
                let answer = try client.bytes(
                    route.replacing("ID", with: id).replacing("/N", with: "/1"),
                    body.replacing("ID", with: id).replacing("FRESH", with: items.fresh).replacing(
                        "LINK", with: items.link))
                return Self.shown(sign.map { answer.holds($0.utf8) } ?? !answer.isEmpty)
            }
            return (route, kind, run)
        }
        return [
            way("GET items", .details, sign: "zanzibar"), way("GET facets", .details, sign: "zanzibar"),
            way("GET timeline", .details, sign: "month"), way("GET codes", .details, sign: "issuer"),
            way("POST search", .details, #"{"query": "quokka"}"#, sign: "title"),
            way("POST search", .snippet, #"{"query": "paper"}"#, sign: "snippet"),
            way("POST items/edit", .details, #"{"items": ["ID"]}"#, sign: "zanzibar"),
            way("GET items/ID/thumbnail", .thumbnail, of: \.picture),
            way("GET items/ID/preview", .preview, of: \.picture),
            way("GET items/ID", .opening), way("GET items/ID/original", .opening),
            way("GET items/ID/pages/N", .opening),
            way("POST items/ID/pages/N/words", .opening), way("GET items/ID/corners", .opening, of: \.picture),
            way("GET notes/ID", .opening, of: \.note), way("GET notes/ID/history", .opening, of: \.note),
            way("GET cards/ID", .appSecret, of: \.card, sign: "4111111111111111"),
            way("POST links", .share, #"{"items": ["ID"], "expires": "1m"}"#, sign: "/link#v1."),
            way("POST links/renew", .share, #"{"id": "LINK", "expires": "2h"}"#),
            way("GET links", .details, sign: "zanzibar"),
            way("POST backup", .whole, #"{"to": "FRESH"}"#), way("POST audit/export", .whole, #"{"to": "FRESH"}"#),
            (
                "POST remotes", .whole,
                {
                    Self.shown(
                        try !AppClient($0).text(
                            "POST remotes", #"{"name": "\#(Item.ID.random())", "location": "\#($1.fresh)"}"#
                        ).isEmpty)
                }
            ),
            (
                "POST items/ID/export", .export,
                { space, items in
                    let name = "copy-\(Item.ID.random()).pdf"
                    return try Self.marked(pdfAt: items.scratch.write(name, AppClient(space).download(items.pdf)))
                }
            ),
            (
                "POST export", .export,
                { space, items in
                    let folder = items.fresh
                    _ = try AppClient(space).text("POST export", #"{"items": ["\#(items.pdf)"], "to": "\#(folder)"}"#)
                    return try Self.marked(
                        pdfAt: folder + "/" + #require(files(below: folder).first { $0.hasSuffix(".pdf") }))
                }
            ),
            (
                "POST share", .share,
                { space, items in
                    // A password costs a second to stretch, so the route is run only where it must fail.
                    let seal = try ShareSeal(recipients: [ShareTests.recipient])
                    if (try? space.share([items.pdf], to: items.fresh, sealedTo: seal)) != nil { return .given }
                    _ = try AppClient(space).text(
                        "POST share",
                        #"{"items": ["\#(items.pdf)"], "to": "\#(items.fresh)", "password": "four random words here"}"#)
                    return .given
                }
            ),
            (
                "POST receive", .share,
                { space, items in
                    let receiver = try Receiver(
                        .codes([items.code]), of: space, on: NetworkAddress(host: "127.0.0.1", port: 0)
                    ) { false }
                    return Self.shown(receiver.whyEnded == nil)
                }
            ),
        ]
    }

    @Test func everyRouteIsAWayOutOrIsKnownToBeNone() {
        // These give nothing of an item but its listing, or what the caller has just sent.
        let others = """
            state activity phrase vault unlock lock recover join confirm status verify settings items items/trash items/restore \
            items/duplicate items/mark items/unmark items/purge items/read items/copied items/ID/resolve tags/rename \
            folders/rename albums/rename albums/create albums/delete albums/add albums/remove receive receive/stop scan \
            pdf/merge pdf/split pdf/arrange pdf/sign pdf/redact pdf/searchable convert notes notes/ID codes codes/ID \
            codes/import cards cards/ID sync remotes/remove pairing/answer pairing/stop rotate passphrase spaces spaces/erase \
            duress/set duress/test duress/remove filler device-key folders/marks folders/mark folders/unmark audit \
            account account/delete account/keep links/revoke inbox inbox/held inbox/accept inbox/discard
            """
        // These are one call to a way of the library, or hand over what an export has let out.
        let passedOn = "conflicts items/move codes/ID/next downloads/N pairing recovery/sheet recovery/shares"
        // These are one call each to the assistant, whose ways out `EgressTests` tries.
        let assisting = Route.assisting.map(\.path)
        let known = Set((others + " " + passedOn).split(separator: " ").map(String.init) + assisting)
        let tested = Set(waysOfTheApp.map(\.name))
        #expect(
            Route.all.filter { !tested.contains("\($0.method) \($0.path)") && !known.contains($0.path) }.map(\.path)
                == [])
    }
}
