import CofferKit
import CofferStore
import FoundationEssentials

/// One file of an export, on the disk or inside an archive. Nothing is ever unpacked to a disk.
struct Member {
    enum Place {
        case disk(FilePath)
        case tar(File, offset: Int)
        case zip(File, ZipEntry)
    }

    /// What may be unpacked into memory for one file.
    static let largest = 256 << 20

    /// Its path in the export, with no slash at either end.
    let path: String
    let size: Int
    let modified: Date?
    let place: Place

    var name: String { path.parts(between: "/").last ?? path }
    /// Empty at the top.
    var folder: String { path.parts(between: "/").dropLast().joined(separator: "/") }
    /// In lower case, with its dot.
    var suffix: String { FileName(name).suffix.lowercased() }

    /// The path of something in the same folder.
    func beside(_ name: String) -> String { folder.isEmpty ? name : "\(folder)/\(name)" }

    /// `allowingCut` takes what is left of a zip's last file, which no checksum covers.
    func bytes(limit: Int = largest, allowingCut: Bool = false) throws -> [UInt8] {
        guard size <= limit else { throw CofferError.tooLarge(limit) }
        switch place {
        case .disk(let path): return try Disk.real.open(path).read(size, at: 0)
        case .tar(let file, let offset): return try file.read(size, at: offset)
        case .zip(let file, let entry):
            guard allowingCut || !entry.isCut else { throw CofferError(.damaged, "the zip is cut short inside it") }
            return try entry.bytes(in: file)
        }
    }

    /// The start of it as text, to tell its format by. Empty if it cannot be read, which reading it will report.
    func opening(_ count: Int = 4096) -> String {
        let bytes: [UInt8]? =
            switch place {
            case .disk(let path): try? Disk.real.open(path).read(min(count, size), at: 0)
            case .tar(let file, let offset): try? file.read(min(count, size), at: offset)
            case .zip(let file, let entry): try? entry.start(count, in: file)
            }
        return bytes.flatMap(TextStream.decode(start:)) ?? ""
    }

    func text(limit: Int = NoteDraft.longestText) throws -> String {
        guard let text = TextFile.decode(try bytes(limit: limit)) else { throw CofferError(.damaged, "it is not text") }
        return text
    }

    func json() throws -> JSONValue {
        let text = try text()
        guard let value = JSONValue(parsing: text) else {
            throw CofferError(.damaged, "\(CofferError.damagedJSON), at line \(JSONParser.faultyLine(in: text))")
        }
        return value
    }

    /// Left where it is, unless it is compressed or its path is no text.
    func content() throws -> NoteDraft.Attachment.Content {
        switch place {
        case .disk(let path):
            _ = try Disk.real.open(path)
            if let path = String(validating: path.bytes, as: UTF8.self) { return .file(path: path, range: nil) }
        case .tar(let file, let offset):
            if let path = String(validating: file.path.bytes, as: UTF8.self) {
                return .file(path: path, range: offset..<offset + size)
            }
        case .zip: break
        }
        return .bytes(try bytes())
    }
}

extension CofferError {
    static let damagedJSON = CofferError(.damaged, "its JSON is cut short, damaged or nested too deeply")

    static func tooLarge(_ limit: Int) -> CofferError { CofferError(.failed, "it is larger than \(limit >> 20) MiB") }
}
