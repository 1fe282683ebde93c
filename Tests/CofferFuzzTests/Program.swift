import CofferTestSupport
import Foundation

// libFuzzer's entry points. It leaves alone the arguments that begin with two dashes.

private let target = fuzzTargets.first { $0.name == option("target") }

private func option(_ name: String) -> String? {
    CommandLine.arguments.first { $0.hasPrefix("--\(name)=") }.map { String($0.dropFirst(name.count + 3)) }
}

/// With no target it lists them: name, longest input and sources. `--seeds=FOLDER` writes the target's inputs there.
@_cdecl("LLVMFuzzerInitialize")
public func startFuzzing(_: UnsafeMutableRawPointer?, _: UnsafeMutableRawPointer?) -> Int32 {
    guard let target else {
        for target in fuzzTargets { print(target.name, target.longest, target.sources.joined(separator: " ")) }
        exit(option("target") == nil ? 0 : 2)
    }
    guard let folder = option("seeds") else { return 0 }
    do {
        for (name, input) in try target.seeds() + target.failures() { try overwrite("\(folder)/\(name)", with: input) }
    } catch {
        fatalError("the seeds could not be written: \(error)")
    }
    return 0
}

/// Runs the target on one input. An error that it throws is a fault.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    do {
        _ = try target?.run(Array(UnsafeBufferPointer(start: start, count: count)))
    } catch {
        fatalError("\(error)")
    }
    return 0
}
