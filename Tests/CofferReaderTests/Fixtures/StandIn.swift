import CofferMessages
import CofferReader
import Foundation

/// A reader whose worker is a shell script. `Tests/Fixtures/stand-in-worker.sh` defines `request` and `reply`.
struct StandIn {
    let scratch: Scratch
    let reader: Reader

    /// - Parameter replies: Saved as frames, in files of these names.
    init(_ behaviour: String, replies: [String: WorkerReply] = [:], workers: Int = 1) throws {
        scratch = try Scratch()
        try scratch.write(behaviour.utf8, to: "behaviour.sh")
        for (name, reply) in replies { try scratch.write(Self.frame(reply.encoded), to: name) }
        let script = URL(filePath: #filePath).appending(path: "../../../Fixtures/stand-in-worker.sh").standardized
        try FileManager.default.createSymbolicLink(atPath: scratch.path("worker"), withDestinationPath: script.path)
        reader = Reader(workerPath: scratch.path("worker"), workers: workers)
    }

    static func frame(_ body: [UInt8]) -> [UInt8] {
        withUnsafeBytes(of: UInt32(body.count).littleEndian, Array.init) + body
    }

    /// The process ids of all the workers that have run.
    var started: [Int32] { scratch.text(of: "started").split(separator: "\n").compactMap { Int32($0) } }
}

/// Whether a process exists, if only as one that has ended and was not reaped.
func processExists(_ process: Int32) -> Bool { FileManager.default.fileExists(atPath: "/proc/\(process)") }
