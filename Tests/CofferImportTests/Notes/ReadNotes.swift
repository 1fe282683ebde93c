import CofferKit
import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

/// All that reading an export gave.
struct ReadNotes {
    static let samples = SharedSamples.folder + "/notes"

    let format: String
    var notes: [NoteDraft] = []
    var skipped: [Skipped] = []

    init(_ path: String, phrase: String? = nil) throws {
        let source = try #require(try NoteSource(detecting: path))
        format = source.format
        var (notes, skipped) = ([NoteDraft](), [Skipped]())
        try source.read(phrase: phrase, each: { note, _ in notes.append(note) }, skipped: { skipped.append($0) })
        (self.notes, self.skipped) = (notes, skipped)
    }

    /// Of one file.
    init(_ bytes: some Collection<UInt8>) throws {
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        try self.init(scratch.write("export", bytes))
    }

    /// The error that reading ends in.
    static func failure(_ read: () throws -> ReadNotes) -> CofferError? {
        #expect(throws: CofferError.self) { try read() }
    }

    var titles: [String] { notes.map(\.title) }
    var skippedNames: [String] { skipped.map { $0.source.components(separatedBy: "/").last ?? "" }.sorted() }

    /// To compare two readings by.
    var summary: [String] {
        notes.map {
            "\($0.title) \($0.text) \($0.tags) \($0.folder) \($0.created as Any) \($0.isPinned) \($0.attachments.map(\.name))"
        }.sorted()
    }

    func note(_ title: String) throws -> NoteDraft { try #require(notes.first { $0.title == title }) }
}

extension NoteDraft.Attachment {
    func read() throws -> [UInt8] {
        switch content {
        case .bytes(let bytes): bytes
        case .file(let path, let range): try range.map { Array(try contents(of: path)[$0]) } ?? contents(of: path)
        }
    }
}

extension Scratch {
    func write(files: [String: String]) throws { for (name, text) in files { try write(name, text) } }

    /// Runs a real tool in this folder.
    func shell(_ command: String) throws {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-ec", "cd \"$0\"\n" + command, path]
        try process.run()
        process.waitUntilExit()
        try #require(process.terminationStatus == 0, "\(command)")
    }
}

func utcDate(_ text: String) -> Date? { ISO8601DateFormatter().date(from: text) }
