import CofferStore
import Glibc

/// A library without which a program cannot start.
package struct LinkedLibrary: Sendable {
    /// Such as `libvips.so.42`.
    package let file: String

    package init(file: String) { self.file = file }

    /// Those that the dynamic loader cannot find for a program. It lists them without running it.
    package static func missing(for program: String) throws -> [LinkedLibrary] {
        let (output, nothing) = (try MemoryFile(), try Disk.real.openToUpdate(FilePath("/dev/null")))
        let stream = File(descriptor: dup(output.descriptor), path: FilePath("the list of libraries"))
        // A worker is not given LD_LIBRARY_PATH either.
        let loader = try Subprocess(
            [FilePath(program)], setting: ["LD_TRACE_LOADED_OBJECTS": FilePath("1"), "LD_LIBRARY_PATH": FilePath("")],
            streams: (nothing, stream, nothing))
        if loader.wait(for: .seconds(10)) == nil { loader.send(SIGKILL) }
        let listing = String(decoding: try stream.read(min(stream.status().size, 1 << 20), at: 0), as: UTF8.self)
        let files = listing.split(separator: "\n").filter { $0.hasSuffix(" => not found") }
            .compactMap { $0.split(whereSeparator: \.isWhitespace).first }
        return Set(files).sorted().map { LinkedLibrary(file: String($0)) }
    }

    /// Debian names a package after its library and that library's version, with few exceptions.
    package var debianPackage: String {
        let parts = file.lowercased().replacing("_", with: "-").split(separator: ".so.")
        guard parts.count == 2 else { return file }
        let dash = parts[0].last?.isNumber == true ? "-" : ""
        return Self.exceptions[String(parts[0])] ?? "\(parts[0])\(dash)\(parts[1])"
    }

    private static let exceptions = [
        "libz": "zlib1g", "libxml2": "libxml2", "libglib-2.0": "libglib2.0-0", "libgio-2.0": "libglib2.0-0",
        "libgobject-2.0": "libglib2.0-0", "libm": "libc6",
    ]
}
