import CofferStore
import Foundation

@testable import CofferKit

/// What a device knows after each step of a history. It is written only if `COFFER_TRACES` names a folder.
struct Trace {
    private let file: FileHandle?

    init(seed: Int) {
        file = ProcessInfo.processInfo.environment["COFFER_TRACES"].flatMap { folder in
            _ = FileManager.default.createFile(atPath: "\(folder)/\(seed).txt", contents: nil)
            return FileHandle(forWritingAtPath: "\(folder)/\(seed).txt")
        }
    }

    func note(_ line: String) { file?.write(Data("\(line)\n".utf8)) }

    func note(_ event: String, showing space: @autoclosure () throws -> Space) throws {
        guard file != nil else { return }
        try space().withState { state in
            let key = RotationNotice.name(for: state.keys)
            note("\(event), key \(short(key)), awaiting \(state.health.awaited.count) segments")
            try state.index.forEachEntry { entry in
                if let pack = entry.pack { return note(try line(for: pack, isDead: entry.flag(.dead), in: state)) }
                guard entry.subject.kind == .item else { return }
                let titles = entry.standing(Field.title.name).map(\.text)
                note(
                    "  item \(short(entry.subject.id)) \(entry.isPurged ? "purged" : entry.text(.name) ?? "") "
                        + "\(titles) blobs \(entry.blobs.map { short($0.id) })")
            }
        }
    }

    private func line(for pack: Pack, isDead: Bool, in state: State) throws -> String {
        let flags = try [
            (isDead, "dead"), (state.store.hasCopy(of: pack.name, as: .pack), "here"),
            (!state.packRecord().holds(pack.name), "awaited"),
        ]
        return "  pack \(short(pack.name)) \(flags.filter(\.0).map(\.1)) blobs \(pack.extents.map { short($0.blob) })"
    }

    private func short(_ id: some CustomStringConvertible) -> String { String(id.description.prefix(8)) }
}
