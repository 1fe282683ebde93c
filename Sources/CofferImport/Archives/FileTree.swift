import CofferKit
import CofferStore
import FoundationEssentials

/// The files of an export, alike whether it is a folder, a zip, a tar or one file.
struct FileTree {
    private static let mostFiles = 1_000_000
    private static let longestPath = 4096
    /// What file managers and version control leave behind.
    private static let litter: Set = [".git", ".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"]

    /// As the user gave it.
    let path: String
    private(set) var members: [Member] = []
    /// What could not be listed.
    private(set) var skipped: [Skipped] = []
    /// Why an archive's listing is incomplete.
    var damage: String?
    private var positions: [String: Int] = [:]
    /// For one file, the folder that it is in.
    private var surroundings: FilePath?

    var isOneFile: Bool { surroundings != nil }

    init(_ path: String) throws {
        self.path = path
        guard let status = try Disk.real.status(of: FilePath(path)), let real = FilePath(path).resolved else {
            throw CofferError(.notFound, "there is no file or folder at \(path).")
        }
        if status.kind == .folder {
            try addFolder(real)
        } else if status.kind == .file {
            let file = try Disk.real.open(real)
            let head = try file.read(TarHeader.blockSize, at: 0)
            if head.starts(with: ZipListing.localSignature) {
                try ZipListing(file, size: status.size).list(into: &self)
            } else if TarHeader(block: head) != nil {
                try addTar(file, size: status.size)
            } else {
                surroundings = real.parent
                try add(Member(FilePath(path).lastComponent.description, at: real, status))
            }
        }
    }

    /// For one file, this also finds those beside and below it that are not hidden.
    subscript(path: String) -> Member? {
        if let position = positions[path] { return members[position] }
        guard let surroundings, !path.has("\0"), !path.parts(between: "/").contains(where: { $0.hasPrefix(".") }) else {
            return nil
        }
        return Self.file(path, at: surroundings / path, inside: surroundings)
    }

    /// How messages name a file.
    func source(of member: String) -> String { isOneFile ? path : (FilePath(path) / member).description }

    /// Takes a path as an archive spells it. Nil if it is litter, or is named as skipped for leading outside.
    mutating func confined(_ spelled: String) -> String? {
        let names = spelled.parts(between: "/").filter { !$0.isEmpty && $0 != "." }
        guard !names.isEmpty, !names.contains(where: Self.litter.contains) else { return nil }
        guard !names.contains(".."), spelled.utf8.count <= Self.longestPath else {
            skip(String(spelled.prefix(200)), "its path is too long, or leads outside the archive")
            return nil
        }
        return names.joined(separator: "/")
    }

    mutating func add(_ member: Member) throws {
        guard members.count + skipped.count < Self.mostFiles else {
            throw CofferError(.failed, "\(path) holds more than a million files.")
        }
        guard positions[member.path] == nil else { return skip(member.path, "another file has the same name") }
        positions[member.path] = members.count
        members.append(member)
    }

    mutating func skip(_ member: String, _ reason: String) {
        skipped.append(Skipped(source: source(of: member), reason: reason))
    }

    /// A symbolic link counts only if it leads to a file inside the folder.
    private mutating func addFolder(_ root: FilePath) throws {
        var pending = try Disk.real.list(root).reversed().map { (path: $0.description, real: root / $0) }
        while let (path, real) = pending.popLast() {
            let name = real.lastComponent.description
            guard !Self.litter.contains(name) else { continue }
            var member: Member?
            do {
                guard let status = try Disk.real.status(of: real, followingLinks: false) else { continue }
                switch status.kind {
                case .folder: pending += try Disk.real.list(real).reversed().map { ("\(path)/\($0)", real / $0) }
                case .file: member = Member(path, at: real, status)
                case .other: skip(path, "it is a pipe, socket or device, and not an ordinary file")
                case .link:
                    member = Self.file(path, at: real, inside: root)
                    if member == nil { skip(path, "it is a symbolic link, and not to a file inside the folder") }
                }
            } catch {
                skipped.append(Skipped(source(of: path), because: error))
            }
            if let member { try add(member) }
        }
    }

    private static func file(_ path: String, at place: FilePath, inside root: FilePath) -> Member? {
        guard let real = place.resolved, real.isInside(root), let status = try? Disk.real.status(of: real),
            status.kind == .file
        else { return nil }
        return Member(path, at: real, status)
    }
}

extension Member {
    fileprivate init(_ path: String, at real: FilePath, _ status: FileStatus) {
        let modified = Date(timeIntervalSince1970: Double(status.modified / 1_000_000) / 1000)
        self.init(path: path, size: status.size, modified: modified, place: .disk(real))
    }
}
