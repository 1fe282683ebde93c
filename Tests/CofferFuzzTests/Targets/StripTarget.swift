import CofferMessages
import CofferStripping

/// A picture or a video that is to lose its metadata. `make fuzz` adds the files of `Fixtures/located.py` as seeds.
enum StripTarget: FuzzTarget {
    static let name = "strip"
    static let sources = ["CofferStripping"]
    static let longest = 16_384

    static func madeSeeds() -> [[UInt8]] {
        [
            Array("GIF89a\u{1}\0\u{1}\0\0\0\0!".utf8) + [0xfe, 2, 0x68, 0x69, 0]
                + Array(",\0\0\0\0\u{1}\0\u{1}\0\0\u{2}\u{1}D\0;".utf8)
        ]
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        try input.withUnsafeBytes { file in
            if let bulk = try? BulkSearch(offset: 0, size: file.count).bulk(in: file) {
                try check(bulk.upperBound <= file.count, "a video's bulk lies inside it")
            }
            var isCleaned = false
            for level in [StripTool.Level.location, .all] {
                do {
                    let copy = try StripTool(level: level, size: file.count, held: [0..<file.count]).cleanCopy(
                        from: file)
                    try check(copy != nil, "a whole file is enough")
                    try check(
                        (try? CleanCopy(decoding: copy?.encoded ?? [], originalSize: file.count)) != nil,
                        "a clean copy passes the check of a worker's reply")
                    isCleaned = true
                } catch is ToolRefusal {}
            }
            return isCleaned
        }
    }
}
