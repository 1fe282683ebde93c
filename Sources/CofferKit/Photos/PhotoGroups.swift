import CofferMessages
import CofferReader
import CofferStore
import Glibc

/// Sorts the files of an `add` into those that become items, and the companions and sidecars that go with them.
struct PhotoGroups {
    /// In the order of the walk. Last come stored photos that were not given, but that lie beside a companion that was.
    private(set) var items: [FileWalk.Found] = []
    /// By the path of their item's file.
    private(set) var companions: [FilePath: [FileWalk.Found]] = [:]

    /// A file in one folder, with its positions in the walk. It has none if it only lies beside what was named.
    private struct Member {
        let path: FilePath
        var positions: [Int] = []

        var name: String { path.lastComponent.description.composed }
        var isGiven: Bool { !positions.isEmpty }
    }

    private let files: [FileWalk.Found]
    private let storage: Storage
    private var attached: Set<Int> = []
    private var disk: Disk { storage.vault.disk }

    /// - Parameter kind: What the files are to be stored as. Only photos and videos are grouped.
    init(_ files: [FileWalk.Found], as kind: Item.Kind?, in storage: Storage, monitor: Monitor) throws {
        (self.files, self.storage) = (files, storage)
        if kind == nil || kind == .photo || kind == .video {
            let evidence = PairingEvidence(storage.vault, monitor: monitor)
            for members in folders() {
                try monitor.checkCancellation()
                try group(members, evidence: evidence, monitor: monitor)
            }
        }
        items = files.indices.filter { !attached.contains($0) }.map { files[$0] } + items
    }

    func parts(of file: FileWalk.Found) -> [Part] {
        var names = ExportNames()
        return (companions[file.path] ?? []).map { [disk] companion in
            Part(attaching: names.next(for: companion.name, below: "")) { try disk.open(companion.path) }
        }
    }

    private func folders() -> [[Member]] {
        var real: [FilePath: FilePath] = [:]
        var folders: [FilePath: [FilePath: Member]] = [:]
        var ofNamedFiles: Set<FilePath> = []
        for (position, file) in files.enumerated() where MediaName(file.name).role != nil {
            let parent = file.path.parent
            let folder = real[parent] ?? parent.resolved ?? parent
            real[parent] = folder
            folders[folder, default: [:]][file.path.lastComponent, default: Member(path: file.path)].positions.append(
                position)
            if file.top == nil { ofNamedFiles.insert(folder) }
        }
        for folder in ofNamedFiles {
            // A folder that cannot be listed has only what was named.
            for name in (try? disk.list(folder)) ?? [] where folders[folder]?[name] == nil {
                folders[folder]?[name] = Member(path: folder / name)
            }
        }
        return folders.values.map { $0.sorted { $0.key.bytes.lexicographicallyPrecedes($1.key.bytes) }.map(\.value) }
    }

    private mutating func group(_ members: [Member], evidence: PairingEvidence, monitor: Monitor) throws {
        let names = members.map { MediaName($0.name) }
        let stills = Dictionary(grouping: names.indices.filter { names[$0].role == .still }) { names[$0].shot }
        var owners: [Int: Int] = [:]
        for (number, name) in names.enumerated()
        where members[number].isGiven && (name.role == .raw || name.role == .video) {
            try monitor.checkCancellation()
            // One that is an item already stays so.
            guard let candidates = stills[name.shot], try !isStored(members[number]) else { continue }
            owners[number] = try candidates.first {
                try (members[$0].isGiven || isStored(members[$0]))
                    && evidence.shows(members[number].path, isRaw: name.role == .raw, belongsTo: members[$0].path)
            }
            if let owner = owners[number] { attach(members[number], to: members[owner]) }
        }
        guard names.contains(where: \.isSidecar) else { return }
        let matcher = SidecarMatcher(names)
        for (number, name) in names.enumerated() where name.isSidecar {
            let (sidecar, match) = (members[number], matcher.match(name))
            guard !match.files.isEmpty, sidecar.isGiven || match.files.contains(where: { members[$0].isGiven }),
                let content = content(ofSidecar: sidecar.path, name.role)
            else { continue }
            // Names that differ only in case, or past the cut, are told apart by the title in the sidecar.
            var described = match.files
                .narrowed { name.role == .takeout && content.holds("\"\(members[$0].name)\"") }
                .narrowed { match.isClipped && content.holds("\"" + FileName(members[$0].name).stem) }
            let originals = Set(described.map { SidecarMatcher.unedited(names[$0].stem) })
            guard !match.isClipped || originals.count == 1 else { continue }
            described += match.files.filter {
                originals.contains(SidecarMatcher.unedited(names[$0].stem)) && !originals.contains(names[$0].stem)
            }
            let wanted = try described.filter { try members[$0].isGiven || sidecar.isGiven && isStored(members[$0]) }
            for owner in Set(wanted.map { owners[$0] ?? $0 }) { attach(sidecar, to: members[owner]) }
        }
    }

    private mutating func attach(_ companion: Member, to owner: Member) {
        if !owner.isGiven, companions[owner.path] == nil { items.append(found(owner)) }
        companions[owner.path, default: []].append(found(companion))
        attached.formUnion(companion.positions)
    }

    private func found(_ member: Member) -> FileWalk.Found {
        member.positions.first.map { files[$0] }
            ?? FileWalk.Found(
                path: member.path, size: (try? disk.status(of: member.path))?.size ?? 0, folders: [], top: nil)
    }

    private func isStored(_ member: Member) throws -> Bool {
        guard let fingerprint = try? SourceFile(opening: { try disk.open(member.path) }).fingerprint() else {
            return false
        }
        return try storage.read { try !$0.ids(withFingerprint: fingerprint).isEmpty }
    }

    /// Nil unless it has the words of its format. Nothing is parsed here: that is for the worker.
    private func content(ofSidecar path: FilePath, _ role: MediaName.Role?) -> [UInt8]? {
        guard let file = try? SourceFile(opening: { try disk.open(path) }), file.size <= ReadingLimits.sidecarBytes,
            let saved = try? file.read(min(file.size, 1 << 16), at: 0)
        else { return nil }
        let start = WideEncoding.utf8(fromUTF16: saved) ?? saved
        let marks = role == .xmp ? ["adobe:ns:meta/", "22-rdf-syntax-ns#"] : ["\"photoTakenTime\"", "\"geoData\""]
        return marks.contains(where: start.holds) ? start : nil
    }
}

extension FileWalk.Found {
    var name: String { path.lastComponent.description.composed }
}

extension [UInt8] {
    fileprivate func holds(_ text: String) -> Bool {
        strstr(map(CChar.init(truncatingIfNeeded:)) + [0], text) != nil
    }
}
