import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

/// A vault in a scratch folder, with its space open.
final class Fixture: Sendable {
    /// Tests put this in whatever they store, so that the fixture can look for it on the disk.
    static let marker = "zanzibar"
    static let passphrase = Passphrase("correct horse")
    static let cost = try! PassphraseCost(mebibytes: 64, passes: 2)

    let scratch: Scratch
    let phrase: RecoveryPhrase
    let space: Space

    var folder: String { scratch["vault"] }
    var vault: Vault { space.vault }

    static var surroundings: Surroundings {
        var surroundings = Surroundings()
        surroundings.workerPath = { Programs.worker }
        surroundings.writesFiller = false  // Tests pick files to damage, and copy whole vaults at every step.
        surroundings.sweepInBackground = { _ in }
        return surroundings
    }

    init(_ surroundings: Surroundings = Fixture.surroundings) throws {
        (scratch, phrase) = (try Scratch(), .random())
        let vault = Vault(at: FilePath(scratch["vault"]), surroundings: surroundings)
        space = try vault.create(phrase: phrase, passphrase: Self.passphrase, cost: Self.cost)
    }

    /// A copy of another's folder, which is a second device.
    init(copying other: Fixture, on disk: Disk = .real) throws {
        (scratch, phrase) = (try Scratch(), other.phrase)
        try copyNewFiles(from: other.folder, to: scratch["vault"])
        var surroundings = other.vault.surroundings
        surroundings.disk = disk
        space = Space(vault: Vault(at: FilePath(scratch["vault"]), surroundings: surroundings), keys: other.space.keys)
    }

    /// The space as a new process finds it.
    func reopened() -> Space {
        Space(vault: Vault(at: FilePath(folder), surroundings: Self.surroundings), keys: space.keys)
    }

    @discardableResult
    func add(_ name: String, _ bytes: [UInt8], reads: Bool = false, _ details: (inout ItemEdit) -> Void = { _ in })
        throws -> Item
    {
        var options = AddOptions()
        options.reads = reads
        details(&options.details)
        let report = try space.add([scratch.write("in/\(name)", bytes)], options: options)
        guard let item = report.added.first else { throw CofferError(.failed, "not added: \(report)") }
        return item
    }

    /// Adds a text file and reads it.
    @discardableResult
    func add(_ name: String, text: String, _ details: (inout ItemEdit) -> Void = { _ in }) throws -> Item {
        try add(name, Array(text.utf8), reads: true, details)
    }

    @discardableResult
    func edit(_ id: Item.ID, _ change: (inout ItemEdit) -> Void) throws -> Item {
        var edit = ItemEdit()
        change(&edit)
        return try space.edit([id], edit)[0]
    }

    func titles(_ query: String) throws -> [String] { try space.search(query).hits.map(\.item.title) }

    func paths(in subfolder: String) -> [String] {
        files(below: "\(folder)/\(subfolder)").map { "\(folder)/\(subfolder)/\($0)" }
    }

    /// Takes in another copy's objects.
    func receive(from other: Fixture) throws {
        for name in ["packs", "segments"] { try copyNewFiles(from: "\(other.folder)/\(name)", to: "\(folder)/\(name)") }
    }

    func expectSound(sourceLocation: SourceLocation = #_sourceLocation) throws {
        #expect(try reopened().verify().problems.map(\.description) == [], sourceLocation: sourceLocation)
        for (name, bytes) in try snapshot(of: folder) {
            #expect(
                !bytes.holds(Self.marker.utf8) && !name.contains(Self.marker), "\(name)", sourceLocation: sourceLocation
            )
        }
    }
}

/// Runs a test on a new vault, and then verifies the vault and scans it for plaintext.
func withVault(sourceLocation: SourceLocation = #_sourceLocation, _ body: (Fixture) throws -> Void) throws {
    let fixture = try Fixture()
    try body(fixture)
    try fixture.expectSound(sourceLocation: sourceLocation)
}

@discardableResult
func expectError(
    _ code: CofferError.Code, _ part: String = "", sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Any
) -> CofferError? {
    let error = #expect(throws: CofferError.self, sourceLocation: sourceLocation) { _ = try body() }
    #expect(
        error?.code == code && (part.isEmpty || error?.description.contains(part) == true),
        "\(error?.description ?? "")", sourceLocation: sourceLocation)
    return error
}

extension Space {
    func trashed() throws -> [Item] {
        var filter = ItemFilter()
        filter.inTrash = true
        return try items(filter)
    }

    /// All that a user can see.
    func visible() throws -> [Item] { try (items() + trashed()).sorted { $0.id < $1.id } }

    /// Every entry of every segment, as it is stored.
    func storedEntries() throws -> [Entry] {
        try vault.store.list(.segment).flatMap { copy in
            let reader = try SegmentReader(copy, on: .real, keys: keys)
            var entries: [Entry] = []
            while let entry = try reader.next() { entries.append(entry) }
            return entries
        }
    }
}
