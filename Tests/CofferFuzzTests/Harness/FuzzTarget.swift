import CofferTestSupport
import Foundation

/// A parser, with what must hold of it whatever it is given.
protocol FuzzTarget: SendableMetatype {
    static var name: String { get }
    /// The files or folders in `Sources` whose string literals the fuzzer should try.
    static var sources: [String] { get }
    /// The longest input that the fuzzer makes.
    static var longest: Int { get }

    /// Well-formed inputs that are easier made than checked in.
    static func madeSeeds() throws -> [[UInt8]]
    /// Returns whether the parser took the input. Any error is a fault, so a refusal is caught inside.
    static func run(_ input: [UInt8]) throws -> Bool
}

let fuzzTargets: [any FuzzTarget.Type] = [
    StreamTarget.self, SegmentsTarget.self, ItemsTarget.self, WorkerTarget.self, QueriesTarget.self, CodesTarget.self,
    NotesTarget.self, ArchivesTarget.self, MarkupTarget.self, ManifestTarget.self, AgeTarget.self, NoiseTarget.self,
    RangeTarget.self, LMTPTarget.self, ResultsTarget.self, StripTarget.self, ServersTarget.self, SharesTarget.self,
]

extension FuzzTarget {
    static var longest: Int { 4096 }
    static func madeSeeds() throws -> [[UInt8]] { [] }

    /// Inputs that the parser takes, by name.
    static func seeds() throws -> [(name: String, input: [UInt8])] {
        try madeSeeds().enumerated().map { ("made-\($0)", $1) } + inputs(in: "seeds")
    }

    /// Inputs that once failed, by name.
    static func failures() throws -> [(name: String, input: [UInt8])] { try inputs(in: "failures") }

    private static func inputs(in kind: String) throws -> [(name: String, input: [UInt8])] {
        let folder = URL(fileURLWithPath: #filePath + "/../../../Fixtures/fuzz/\(kind)/\(name)").standardized.path
        return try files(below: folder).map { ($0, try contents(of: "\(folder)/\($0)")) }
    }
}

/// Something that must hold of every input, and did not.
struct BrokenProperty: Error, CustomStringConvertible {
    let description: String
}

func check(_ holds: Bool, _ property: String) throws {
    if !holds { throw BrokenProperty(description: "it is not so that \(property)") }
}
