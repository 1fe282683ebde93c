import CofferJSON
import CofferKit

/// What `Assistant.name` did.
public struct NamingReport: Sendable {
    /// What the model chose for one item.
    public struct Named: Sendable {
        /// As it is now.
        public let item: Item
        /// The model's title.
        public let title: String
        /// The model's type.
        public let type: String
        /// The model's folder, which may be empty.
        public let folder: String
        /// The fields in which the user's own value stayed.
        public let kept: [String]
    }

    /// The items that the model answered for.
    public internal(set) var named: [Named] = []
    /// The others, by id, each with the reason.
    public internal(set) var skipped: [Skipped] = []
    /// What the leak check found, or why it could not run.
    public internal(set) var warnings: [String] = []
}

/// What naming does with the model's choice.
public struct NamingOptions: Sendable {
    /// Whether it is stored.
    public var applies = true
    /// Whether it takes the place of the user's own values too.
    public var replaces = false

    /// Stores it where the user has chosen nothing.
    public init() {}
}

extension Assistant {
    private struct Choice: Decodable {
        let title: String
        let type: String
        let folder: String
    }

    /// Has the model choose a title, a type and a folder from the start of each item's text. It asks once for all.
    /// A new type or folder can protect an item, and takes no mark away.
    public func name(_ subjects: Subjects, options: NamingOptions = NamingOptions()) throws -> NamingReport {
        let model = try model()
        let (ids, selection, refused) = try choose(subjects, isLocal: model.destination.isLocal)
        var (report, parcels) = (NamingReport(skipped: refused), [Parcel]())
        for id in ids {
            do {
                let text = try space.material(of: id, selection, isLocal: model.destination.isLocal).text()
                parcels.append(
                    Parcel(
                        sources: [id],
                        texts: Array(Passage.cut(String(text.prefix(8000)), limit: min(3000, model.room)).prefix(1))))
            } catch let error as CofferError where ids.count > 1 && error.code != .locked {
                report.skipped.append(Skipped(id.description, because: error))
            }
        }
        guard !parcels.isEmpty else { return report }
        let types = Errand.documentTypes
        var prompt = Prompt(
            task:
                "Name the document. Give JSON with a short title in the document's language that says what it is and who it is from, "
                + "its type (\(types.joined(separator: ", "))), and a folder of one or two words for the area of life that it belongs to.",
            length: min(512, model.answerLength))
        prompt.schema = .schema([
            ("title", .text(limit: 80)), ("type", ["type": JSON("string"), "enum": JSON(types)]),
            ("folder", .text(limit: 40)),
        ])
        let errand = try begin("name", sending: "the start of the text", parcels, selection, to: model, for: prompt)
        report.warnings = errand.warnings

        var failures = 0
        for (position, (id, parcel)) in zip(parcels.flatMap(\.sources), errand.parcels).enumerated() {
            monitor.onProgress(.init(stage: "Naming", countsBytes: false, done: Double(position), total: parcels.count))
            do {
                let choice: Choice = try model.value(prompt, about: parcel, on: errand) {
                    !$0.title.line(limit: 1).isEmpty && $0.title.count <= 200 && $0.folder.count <= 200
                        && types.contains($0.type.lowercased())
                }
                let (title, type) = (parcel.names.restoring(choice.title).line(limit: 200), choice.type.lowercased())
                let folder = parcel.names.restoring(choice.folder).split { "/\\".contains($0) }.map {
                    String($0).line(limit: 60)
                }
                .filter { !$0.allSatisfy { $0 == "." } }.prefix(3).joined(separator: "/")
                let (item, kept) =
                    try options.applies
                    ? errand.file(id, title: title, type: type, folder: folder, replacing: options.replaces)
                    : (space.item(id), [])
                report.named.append(.init(item: item, title: title, type: type, folder: folder, kept: kept))
                failures = 0
            } catch let error as CofferError where parcels.count > 1 {
                failures += 1
                // An endpoint that is down, or a budget that is spent, fails for all the rest too.
                let isOver = failures == 3 || [.cancelled, .locked].contains(error.code)
                let left = isOver ? parcels[position...].flatMap(\.sources) : [id]
                guard !isOver || !report.named.isEmpty else { throw error }
                report.skipped += left.map { Skipped($0.description, because: error) }
                if isOver { break }
            }
        }
        return report
    }
}

extension Space {
    /// Names those of some items that automatic naming covers, if that is on. Nobody is asked, so a warning stops it.
    public func nameNewItems(_ ids: [Item.ID], monitor: Monitor = Monitor()) {
        do {
            let new = try awaitingNames(among: ids)
            guard !new.isEmpty, try mode() == .home else { return }
            let assistant = Assistant(self, monitor: monitor) { request in
                guard let warning = request.warnings.first else { return .once }
                throw CofferError(.refused, "\(warning). `coffer ai name` can ask you.")
            }
            for item in try sendable(among: new, isLocal: assistantSettings().isLocal).items {
                do {
                    _ = try assistant.name(.batch([item.id]))
                } catch let error as CofferError where error.code == .refused {
                    notify("\"\(item.title)\" was not named: \(error)")
                }
            }
        } catch {
            notify("Automatic naming stopped: \(CofferError(error))")
        }
    }
}
