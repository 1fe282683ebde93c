import CofferSamples
import CofferStore
import CofferSync
import CofferTestSupport
import Testing

@testable import CofferKit

/// Every way out of the vault, against every mark and mode. A new way out gets a row in `ways` or `waysOfTheApp`.
struct WayOutTests {
    enum Marking: CaseIterable { case none, own, byType, byFolder, byPassword, privileged, unknown }
    enum Outcome { case given, withheld, watermarked, asks, refused }

    /// What a way out is, which with the mark and the mode decides the outcome.
    enum Kind {
        /// Details, or being found by them.
        case details
        case snippet, thumbnail, preview, opening
        /// Opening with a confirmation.
        case secret
        /// The same in the app, which must itself have been given the passphrase.
        case appSecret
        case export, bareExport, secretExport, share, move
        /// The whole space, sealed or as its phrase, whatever its marks.
        case whole
    }

    struct Subjects {
        let pdf, picture, note, code, card: Item.ID
        let other: Space
        let confirmation: Space.Confirmation
        let scratch: Scratch
        /// A link to the PDF, from before it had any mark.
        var link = ""

        var all: [Item.ID] { [pdf, picture, note, code, card] }
        var fresh: String { scratch["out-\(Item.ID.random())"] }
    }

    typealias Way = (name: String, kind: Kind, run: (Space, Subjects) throws -> Outcome)

    static func shown(_ isShown: Bool) -> Outcome { isShown ? .given : .withheld }

    static func marked(pdfAt path: String) throws -> Outcome {
        try Peer.run(["pdftotext", path, "-"]).holds("PRIVILEGED".utf8) ? .watermarked : .given
    }

    var ways: [Way] {
        let seal = try! ShareSeal(recipients: [ShareTests.recipient])
        func done(_: Any) -> Outcome { .given }
        return [
            ("item", .details, { Self.shown(try $0.item($1.pdf).tags == ["zanzibar"]) }),
            (
                "list", .details,
                { space, _ in Self.shown(try space.items().contains { $0.name != nil || !$0.tags.isEmpty }) }
            ),
            ("tags", .details, { space, _ in Self.shown(try !space.tags().isEmpty) }),
            ("folders", .details, { space, _ in Self.shown(try !space.folders().isEmpty) }),
            ("albums", .details, { space, _ in Self.shown(try space.albums()["Trip"] != 0) }),
            ("expiring", .details, { space, _ in Self.shown(try !space.expiring().isEmpty) }),
            ("search by text", .details, { space, _ in Self.shown(try space.search("quokka").total > 0) }),
            ("search by tag", .details, { space, _ in Self.shown(try space.search("tag:zanzibar").total > 0) }),
            ("search by exclusion", .details, { space, _ in Self.shown(try space.search("paper -absent").total > 0) }),
            ("edit", .details, { Self.shown(try $0.edit([$1.pdf], ItemEdit())[0].size > 0) }),
            ("code list", .details, { space, _ in Self.shown(try !space.codes().isEmpty) }),
            ("snippet", .snippet, { space, _ in Self.shown(try space.search("paper").hits[0].snippet.text != "") }),
            ("thumbnail", .thumbnail, { Self.shown(try $0.thumbnail(of: $1.picture) != nil) }),
            ("preview", .preview, { done(try $0.preview(of: $1.picture, side: 32)) }),
            ("open", .opening, { done(try $0.open($1.pdf)) }),
            ("original", .opening, { done(try $0.original(of: $1.pdf)) }),
            ("text", .opening, { done(try $0.text(of: $1.pdf)) }),
            ("note", .opening, { done(try $0.note($1.note)) }),
            ("history", .opening, { done(try $0.history(of: $1.note)) }),
            ("attachment", .opening, { done(try $0.readAttachment("a.bin", of: $1.note) { _ in }) }),
            ("code", .opening, { done(try $0.code($1.code)) }),
            ("code by name", .opening, { space, _ in done(try space.code(named: "example")) }),
            ("card", .secret, { done(try $0.card($1.card, confirmation: $1.confirmation)) }),
            (
                "export", .export,
                { space, items in
                    let folder = items.fresh
                    return try Self.marked(
                        pdfAt: "\(folder)/\(space.export([items.pdf], to: folder).exported[0].file ?? "")")
                }
            ),
            (
                "export of all", .export,
                { space, items in
                    let folder = items.fresh
                    _ = try space.export(to: folder)
                    let isInManifest = try contents(of: folder + "/manifest.json").holds("quokka".utf8)
                    let note = try #require(files(below: folder).first { $0.hasSuffix(".md") })
                    return try contents(of: "\(folder)/\(note)").starts(with: "PRIVILEGED".utf8) && !isInManifest
                        ? .watermarked : .given
                }
            ),
            (
                "pdf export", .export,
                { space, items in
                    let (path, finish) = (items.fresh, try PDFFinish(watermark: nil, password: nil))
                    _ = try space.exportPDF(
                        items.pdf, to: FilePath(path), finish: finish, password: nil, monitor: Monitor())
                    return try Self.marked(pdfAt: path)
                }
            ),
            ("convert to a file", .bareExport, { done(try $0.export($1.note, as: .docx, toFile: $1.fresh)) }),
            (
                "export with secrets", .secretExport,
                { done(try $0.export([$1.card], to: $1.fresh, secrets: $1.confirmation)) }
            ),
            ("code export", .secretExport, { done(try $0.codeEntries(confirmation: $1.confirmation)) }),
            ("share", .share, { done(try $0.share([$1.pdf], to: $1.fresh, sealedTo: seal)) }),
            ("link", .share, { done(try $0.createLink(to: [$1.pdf], options: LinkOptions(seconds: 60))) }),
            ("link renewal", .share, { done(try $0.renewLink($1.link, seconds: 7200)) }),
            ("link list", .details, { space, _ in Self.shown(try space.links().contains { $0.items[0].size > 0 }) }),
            ("backup", .whole, { done(try $0.backUp(to: $1.fresh)) }),
            ("audit export", .whole, { done(try $0.exportAudit(to: $1.fresh)) }),
            ("new remote", .whole, { done(try $0.addRemote("\(Item.ID.random())", location: $1.fresh)) }),
            (
                "move", .move,
                { space, items in
                    // A copy, so that there is something left for the next mode.
                    let copy = try space.duplicate(items.pdf).id
                    defer { _ = try? space.purge([copy]) }
                    return done(try space.move([copy], to: items.other))
                }
            ),
        ]
    }

    /// The rules of docs/protection.md, written out apart from the code that has them.
    func expected(_ kind: Kind, _ marking: Marking, _ mode: Mode, isConfirmed: Bool) -> Outcome {
        let isShut = marking == .unknown || !isConfirmed && [.own, .byType, .byFolder, .byPassword].contains(marking)
        let closed: Outcome = marking == .unknown ? .refused : .asks
        switch kind {
        case .details: return Self.shown(!isShut)
        case .snippet: return Self.shown(!isShut && mode < .maximum)
        case .thumbnail: return mode == .maximum ? .withheld : isShut ? closed : .given
        case .preview: return mode == .maximum ? .refused : isShut ? closed : .given
        case .opening: return isShut ? closed : .given
        case .secret: return isShut && [.byPassword, .unknown].contains(marking) ? closed : .given
        case .appSecret: return isConfirmed ? expected(.secret, marking, mode, isConfirmed: true) : .asks
        case .move: return (mode > .home || marking == .privileged) && !isConfirmed ? .asks : isShut ? closed : .given
        default: break
        }
        if mode >= .travel { return .refused }
        if mode == .away, !isConfirmed { return .asks }
        if kind == .whole { return .given }
        if marking == .privileged { return kind == .export ? .watermarked : .refused }
        if kind == .secretExport { return expected(.secret, marking, mode, isConfirmed: isConfirmed) }
        return isShut ? closed : .given
    }

    func stock(_ fixture: Fixture, with marking: Marking, relay: RelayServer? = nil) throws -> Subjects {
        let space = try fixture.confirmed()
        let sheet = Sheet("Heading", ["a quokka"], width: 200, height: 120)
        var (draft, card) = (NoteDraft(title: "Note", text: "quokka"), CardEdit())
        draft.attachments = [
            .init(name: "a.bin", content: .file(path: try fixture.scratch.write("a.bin", "text"), range: nil))
        ]
        (card.details.title, card.secrets) = ("Card", ["number": "4111111111111111"])
        var items = Subjects(
            pdf: try fixture.add("paper.pdf", SamplePDF.make([[.type(sheet)]]), reads: true).id,
            picture: try fixture.add("picture.png", Scan(sheet).encoded(as: ".png"), reads: true).id,
            note: try space.addNote(draft).id,
            code: try space.addCodes([CodeEntry(uri: "otpauth://totp/example:me?secret=JBSWY3DPEHPK3PXP")]).added[0].id,
            card: try space.addCard(card).id, other: try fixture.addHiddenSpace().space,
            confirmation: try space.didConfirm(), scratch: fixture.scratch)
        if let relay {
            try space.addRemote("relay", location: relay.url, invite: relay.invite())
            items.link = try space.createLink(to: [items.pdf], options: LinkOptions(seconds: 7200)).link.id
        }
        try space.change { try $0.set([Assignment(.kind, Item.Kind.photo.rawValue)], on: .item(items.picture)) }
        var details = ItemEdit()
        (details.folder, details.addedTags, details.type) = (
            "Papers/2024", ["zanzibar"], marking == .byType ? "Tax" : ""
        )
        details.expires = CalendarDate("2030-01-01")
        try space.edit(items.all, details)
        try space.add(items.all, toAlbum: "Trip")
        switch marking {
        case .none, .byType: break
        case .own: try space.mark(items.all)
        case .byFolder: try space.mark(folder: "papers")
        case .byPassword: try space.setPassword(Passphrase("folder"), ofFolder: "Papers")
        case .privileged: try space.mark(folder: "Papers", as: .privileged)
        case .unknown: try space.mark(items.all, as: Mark(stored: "from-the-future"))
        }
        return items
    }

    @Test(arguments: Marking.allCases)
    func everyWayOutObeysEveryMarkAndMode(marking: Marking) throws {
        let fixture = try Fixture(Vault(syncingAt: FilePath(""), surroundings: TestMachine().surroundings).surroundings)
        let items = try stock(fixture, with: marking, relay: RelayServer.shared.get())
        let open = try fixture.confirmed()
        if marking == .byPassword { try open.confirm(password: Passphrase("folder"), ofFolder: "Papers/2024") }
        for mode in [Mode.home, .away, .travel, .maximum] {
            try fixture.space.setMode(mode)
            for (way, isConfirmed) in (ways + waysOfTheApp).flatMap({ [($0, false), ($0, true)] }) {
                if isConfirmed { _ = try open.didConfirm() }
                let outcome: Outcome
                do {
                    outcome = try way.run(isConfirmed ? open : fixture.space, items)
                } catch let error as CofferError where [.locked, .refused].contains(error.code) {
                    outcome = error.code == .locked ? .asks : .refused
                }
                let wanted = expected(way.kind, marking, mode, isConfirmed: isConfirmed)
                #expect(outcome == wanted, "\(way.name) in \(mode), \(isConfirmed ? "" : "not ")confirmed")
            }
            guard marking == .none else { continue }
            #expect(((try? fixture.vault.unlockWithPhrase(Fixture.passphrase)) != nil) == (mode < .travel))
        }
    }

    @Test(arguments: [Marking.own, .byType, .byFolder, .byPassword, .privileged])
    func copiesKeepTheMarksOfTheirSourcesWhereverTheyAreFiled(marking: Marking) throws {
        let fixture = try Fixture(TestMachine().surroundings)
        let (items, space) = (try stock(fixture, with: marking), try fixture.confirmed())
        var elsewhere = ItemEdit()
        (elsewhere.folder, elsewhere.type) = ("Elsewhere", "letter")
        let plain = try fixture.add("plain.pdf", SamplePDF.make([[.type(Sheet("Plain", []))]])).id
        let options = PDFOptions(password: nil, details: elsewhere)
        let makers: [(Space) throws -> Item] = [
            { try $0.convert(items.note, to: .docx, details: elsewhere) },
            { try $0.mergePDFs([plain, items.pdf], options: options, monitor: Monitor()) },
            { try $0.scan([ScanSource(item: items.picture)]).added.first ?? $0.item(plain) },
            { try $0.branch(version: $0.note(items.note).version, of: items.note) },
        ]
        if marking != .privileged { for make in makers { expectError(.locked) { try make(fixture.space) } } }
        if marking == .byPassword { try space.confirm(password: Passphrase("folder"), ofFolder: "Papers") }
        let marks = try space.item(items.pdf).marks
        for make in makers + [{ try $0.duplicate(items.pdf) }] {
            #expect(try !marks.isEmpty && make(space).marks == marks)
        }

        _ = try space.export([items.pdf], to: fixture.scratch["export"])
        let other = try Fixture()
        let imported = try other.space.importExport(at: fixture.scratch["export"], reads: false).added
        #expect(imported.map(\.marks) == [[marking == .privileged ? .privileged : .protected]])
    }
}
