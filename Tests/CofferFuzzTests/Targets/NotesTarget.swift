import CofferCrypto
import CofferStore
import CofferTestSupport

@testable import CofferImport
@testable import CofferKit

/// A note app's export or Paperless's: one file, or a `Packing` of several.
enum NotesTarget: FuzzTarget {
    static let name = "notes"
    static let sources = ["CofferImport/Notes", "CofferImport/Paperless"]

    private static let phrase =
        "abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon about"
    private static let keys = CatchlightKeys(phrase: phrase)

    static func run(_ input: [UInt8]) throws -> Bool {
        guard input.starts(with: "=== ".utf8) else { return try read(input) }
        var packing = Packing(input)
        sealTakes(in: &packing)
        return try read(packing.tar)
    }

    /// Returns whether a note or a document came of the file.
    static func read(_ file: [UInt8]) throws -> Bool {
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        let path = try scratch.write("export", file)
        var (notes, documents) = ([NoteDraft](), 0)
        do {
            try NoteSource(detecting: path)?.read(
                phrase: phrase, each: { note, _ in notes.append(note) }, skipped: { _ in })
            try PaperlessExport(detecting: path)?.read(each: { _ in documents += 1 }, skipped: { _ in })
        } catch is CofferError {}
        for note in notes {
            for attachment in note.attachments {
                if case .file(let source, _) = attachment.content {
                    try check(source == FilePath(path).resolved?.description, "no file outside the export is attached")
                }
            }
            _ = try? note.newItem(source: "export", now: 0, on: .real)
        }
        return !notes.isEmpty || documents > 0
    }

    /// Makes a Catchlight folder of the files whose names end in `.take`.
    private static func sealTakes(in packing: inout Packing) {
        var takes: [JSONValue] = []
        for (position, file) in packing.files.enumerated() where file.name.hasSuffix(".take") {
            let message = GCMMessage(sealing: file.bytes, under: keys.note("\(position)"))
            let payload = LooseBase64.encode(message.nonce + message.ciphertext + message.tag)
            let envelope = Array(JSONValue.object(["encryptedPayload": .string(payload)]).serialised.utf8)
            packing.files[position] = ("\(position).clk", envelope)
            takes.append(
                .object([
                    "uuid": .string("\(position)"), "hmac": .string(HMAC.tag(for: envelope, under: keys.signing).hex),
                ]))
        }
        guard !takes.isEmpty else { return }
        func manifest(_ signature: String) -> [UInt8] {
            Array(JSONValue.object(["takes": .array(takes), "manifestHmac": .string(signature)]).serialised.utf8)
        }
        packing.files.append(
            ("catchlight-manifest.json", manifest(HMAC.tag(for: manifest(""), under: keys.signing).hex)))
    }
}
