import CofferKit
import CofferStore

/// Catchlight's cloud folder, versions 1 to 3: a signed manifest, and a sealed file for each note that it lists.
struct CatchlightFolder: NoteFormat {
    private static let manifestName = "catchlight-manifest.json"
    private static let newestVersion = 3

    let name = "Catchlight folder"
    let weight: Int
    private let manifest: Member?
    /// By upper-case UUID.
    private let files: [String: Member]

    init?(_ tree: FileTree) {
        let manifest = tree.members.filter { $0.name == Self.manifestName }.min { $0.path.count < $1.path.count }
        let sealed = tree.members.filter { $0.suffix == ".clk" && $0.folder == manifest?.folder ?? "" }
        guard !tree.isOneFile, manifest != nil || sealed.contains(where: { $0.opening().has("\"encryptedPayload\"") })
        else { return nil }
        self.manifest = manifest
        files = Dictionary(sealed.map { (FileName($0.name).stem.uppercased(), $0) }) { first, _ in first }
        weight = manifest?.folder == "" ? .max : 1 + files.count
    }

    func read(_ run: NoteRun) throws {
        guard let phrase = run.phrase, !phrase.trimmed.isEmpty else {
            throw CofferError(.locked, "\(run.tree.path) is sealed, and needs the 12 words of its Catchlight phrase.")
        }
        guard let manifest else { throw CofferError(.damaged, "\(run.tree.path) has no \(Self.manifestName).") }
        let keys = CatchlightKeys(phrase: phrase)
        guard let outer = run.attempt(run.take(manifest), manifest.json) else { return }
        let index = try index(in: outer, keys, source: run.tree.path)
        var seen: Set<String> = []
        for entry in index["takes"].elements {
            guard let uuid = entry["uuid"].string?.uppercased(), seen.insert(uuid).inserted else { continue }
            let source = files[uuid].map(run.take) ?? run.tree.source(of: manifest.beside(uuid + ".clk"))
            try run.note(from: source) { _ in
                let take = try open(uuid, signature: entry["hmac"], keys)
                if !take["attachments"].elements.isEmpty { run.skip(source, "its attachments are not in the folder") }
                return CatchlightTake.draft(of: take)
            }
        }
        let deleted = Set(index["tombstones"].elements.compactMap { $0["uuid"].string?.uppercased() })
        for (uuid, file) in files.sorted(by: { $0.key < $1.key }) where !seen.contains(uuid) {
            run.skip(
                run.take(file),
                deleted.contains(uuid) ? "it was deleted in Catchlight" : "the manifest does not list it")
        }
        let housekeeping = ["catchlight-account-metadata.json", "catchlight.lock", "catchlight-device-"]
        for member in run.tree.members where housekeeping.contains(where: member.name.hasPrefix) { run.take(member) }
    }

    /// A bad signature means a wrong phrase, unless the phrase opens something else here.
    private func index(in outer: JSONValue, _ keys: CatchlightKeys, source: String) throws -> JSONValue {
        if let version = outer["version"].int, version > Self.newestVersion {
            throw CofferError(
                .newerFormat, "\(source) is a Catchlight folder of version \(version), and Coffer reads 1 to 3.")
        }
        let damage = CofferError(.damaged, "the manifest of \(source) is damaged or was altered.")
        guard var unsigned = outer.object, outer["manifestHmac"].string != nil else { throw damage }
        unsigned["manifestHmac"] = .string("")
        let body = CatchlightKeys.open(outer["encryptedBody"], under: keys.manifest)
        guard keys.isSigned(Self.canonical(.object(unsigned)), by: outer["manifestHmac"]) else {
            let opensNote = files.contains { uuid, file in
                (try? file.json()).flatMap { CatchlightKeys.open($0["encryptedPayload"], under: keys.note(uuid)) }
                    != nil
            }
            throw body != nil || opensNote
                ? damage : CofferError(.locked, "that is not the Catchlight phrase of \(source).")
        }
        guard case let index = body ?? outer, index["takes"].array != nil else { throw damage }
        return index
    }

    private func open(_ uuid: String, signature: JSONValue, _ keys: CatchlightKeys) throws -> JSONValue {
        guard let file = files[uuid] else { throw CofferError(.damaged, "the manifest lists it, but it is missing") }
        let bytes = try file.bytes(limit: NoteDraft.longestText)
        guard let envelope = JSONValue(parsing: bytes),
            keys.isSigned(bytes, by: signature) || keys.isSigned(Self.canonical(envelope), by: signature),
            let take = CatchlightKeys.open(envelope["encryptedPayload"], under: keys.note(uuid))
        else { throw CofferError(.damaged, "it is damaged, or is not the version that the manifest lists") }
        return take
    }

    /// The bytes that Catchlight signs, however the file has been saved since: compact, with sorted keys.
    private static func canonical(_ value: JSONValue) -> [UInt8] {
        func joined(_ parts: [[UInt8]], in marks: String) -> [UInt8] {
            Array(marks.utf8.prefix(1)) + parts.joined(separator: [.ascii(",")]) + marks.utf8.suffix(1)
        }
        switch value {
        case .null: return Array("null".utf8)
        case .bool(let flag): return Array("\(flag)".utf8)
        case .number(let text): return Array(text.utf8)
        case .string(let text):
            return joined([Array(text.swapping("\\", for: "\\\\").swapping("\"", for: "\\\"").utf8)], in: "\"\"")
        case .array(let elements): return joined(elements.map(canonical), in: "[]")
        case .object(let members):
            let sorted = members.sorted { $0.key < $1.key }
            return joined(sorted.map { canonical(.string($0.key)) + [.ascii(":")] + canonical($0.value) }, in: "{}")
        }
    }
}
