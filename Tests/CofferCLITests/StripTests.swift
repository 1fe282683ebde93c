import CofferTestSupport
import Foundation
import Testing

/// `--strip`, judged by exiftool, ffmpeg and ImageMagick.
@Suite struct StripTests {
    private static let levels = ["location", "all"]

    /// What `Tests/Fixtures/located.py` makes, by path: its files below `in`, and `camera.nef`.
    private static let made = Result {
        let shell = try Shell(bare: true)
        let script = URL(fileURLWithPath: #filePath + "/../../Fixtures/located.py").standardized.path
        try shell.run("rm pass run/.keep && mkdir in && cd in && /usr/bin/python3 \(script)")
        return try snapshot(of: shell.scratch.path)
    }

    /// The fixtures' position as text, as Exif's rationals in both orders, as `loci`'s fixed point and as a double.
    private static let traces: [[UInt8]] = {
        let rationals: [UInt32] = [48, 1, 51, 1]
        return ["Zzyzx", "48.858", "48,51.4"].map { Array($0.utf8) } + [
            rationals.map(\.bigEndian).withUnsafeBytes(Array.init), rationals.withUnsafeBytes(Array.init),
            [0x00, 0x30, 0xDB, 0xB9], withUnsafeBytes(of: 48.8583, Array.init),
        ]
    }()

    private func shell(adding paths: String) throws -> Shell {
        let shell = try Shell()
        for (path, bytes) in try Self.made.get() { try shell.scratch.write(path, bytes) }
        if !paths.isEmpty { try shell.run("coffer add --no-read \(paths)") }
        return shell
    }

    /// Every tag that exiftool finds below a folder, as `name: [group] tag : value`.
    private func tags(below folder: String, in shell: Shell) throws -> [String] {
        var name = ""
        let listing = try shell.attempt("exiftool -ee -a -G1 -s -r -ext '*' --ext json --System:all \(folder) pass")
        return listing.text.split(separator: "\n").compactMap { line in
            if line.hasPrefix("========") { name = String(line.split(separator: "/").last ?? "") }
            return line.hasPrefix("[") ? name + ": " + line.split(separator: " ").joined(separator: " ") : nil
        }
    }

    private func places(in tags: [String]) -> [String] {
        let words = ["GPS", "Location", "Latitude", "City", "Country", "MCC", "Zzyzx", "48.858"]
        return tags.filter { tag in
            let rest = tag.drop { $0 != "[" }
            return words.contains { rest.contains($0) } && !rest.contains("ChromaLocation")
        }
    }

    /// Hashes of each picture's decoded pixels, with its orientation, and of each video's packets.
    private func content(of names: [String], in folder: String, _ shell: Shell) throws -> String {
        let videos = names.filter { $0.hasSuffix(".mp4") || $0.hasSuffix(".mov") }
        let pictures = names.filter { name in
            !videos.contains(name) && ![".dng", ".HEIC", "stray.bmp"].contains(where: name.hasSuffix)
        }
        let inputs = videos.map { "-i \($0)" } + videos.indices.map { "-map \($0):v -map '\($0):a?'" }
        // Motion JPEG has metadata inside its packets, so it is decoded.
        let codecs = "-c copy" + (videos.firstIndex(of: "frames.mov").map { " -c:v:\($0) rawvideo" } ?? "")
        let script =
            "cd \(folder) && ffmpeg -v error \(inputs.joined(separator: " ")) \(codecs) -f streamhash - "
            + "&& identify -quiet -format '%f %# %[orientation]\\n' \(pictures.joined(separator: " "))"
        // An absent orientation means the same as the first.
        return try shell.run(script).text.replacing("Undefined", with: "TopLeft")
    }

    @Test func everyFormatLosesItsPlaceAndKeepsItsContent() throws {
        let shell = try shell(adding: "in/*")
        let originals = try snapshot(of: shell.scratch["in"])
        let names = originals.keys.sorted()
        let located = Set(try places(in: tags(below: "in", in: shell)).map { String($0.prefix { $0 != ":" }) })
        for (name, bytes) in originals {
            #expect(located.contains(name) || Self.traces.contains(where: bytes.holds), "\(name) has no place to lose")
        }
        let before = try content(of: names, in: "in", shell)
        for level in Self.levels {
            let report = try shell.run("coffer export --to \(level) --strip \(level) --json").object
            #expect((report["stripped"] as? [String])?.sorted() == names)
            let found = try tags(below: level, in: shell)
            #expect(places(in: found) == [])
            #expect(found.filter { $0.contains("] Error") || $0.contains("] Warning") } == [])
            for (name, bytes) in try snapshot(of: shell.scratch[level]) {
                #expect(!Self.traces.contains(where: bytes.holds), "\(level): \(name)")
            }
            #expect(try content(of: names, in: level, shell) == before)
            #expect(
                try contents(of: shell.scratch["\(level)/raw.dng"]).holds(
                    try #require(originals["raw.dng"]).suffix(6000)))

            let details = [
                "a.jpg: [IFD0] Make", "a.jpg: [IPTC] By-line : Ansel",
                "a.heic: [ExifIFD] DateTimeOriginal : 2021:02:03",
                "a.gif: [XMP-dc] Description : Kept & <caption>", "a.webp: [IFD0] Make", "a.png: [IFD0] Make",
                "profiles.png: [IFD0] Make", "pages.tif: [IFD0] Make", "thumbnail.jpg: [IFD1] ThumbnailImage",
                "tagged.mov: [Keys] Make", "tagged.mp4: [UserData] Model", "loci.mp4: [QuickTime] CreateDate : 2021",
            ]
            #expect(details.filter { kept in found.contains { $0.hasPrefix(kept) } } == (level == "all" ? [] : details))

            let embedded = [
                "exiftool -b -EmbeddedVideoFile \(level)/samsung.jpg",
                "exiftool -b -EmbeddedVideoFile \(level)/samsung.heic",
                "tail -c $(exiftool -b -MicroVideoOffset \(level)/micro.jpg) \(level)/micro.jpg",
                "tail -c $(stat -c %s in/loci.mp4) \(level)/motion.heic",
            ]
            for command in embedded { try shell.run("\(command) | cmp - \(level)/loci.mp4") }
            try shell.run("exiftool -b -PreviewImage \(level)/pictures.jpg | compare -metric AE - in/a.jpg null:")
        }
        try shell.run("coffer config set export.strip all && coffer cat a.heic | cmp - in/a.heic")
    }

    @Test(.enabled(if: SharedSamples.arePresent)) func realPhotosLoseTheirPlace() throws {
        let (shell, folder) = (try Shell(), SharedSamples.folder + "/photos")
        let names = files(below: folder).filter { name in ![".json", ".md"].contains(where: name.hasSuffix) }
            .filter { !$0.hasPrefix("orientation") || $0 == "orientation-6.jpg" }
        try shell.run(
            "mkdir in && (cd \(folder) && cp \(names.joined(separator: " ")) ~/in) && coffer add --no-read in/*")
        #expect(try !places(in: tags(below: "in", in: shell)).isEmpty)
        // Decoding the large ones takes seconds.
        let compared = names.filter { !$0.hasSuffix(".heic") }
        let before = try content(of: compared, in: "in", shell)
        for level in Self.levels {
            try shell.run("coffer export --to \(level) --strip \(level)")
            #expect(try places(in: tags(below: level, in: shell)) == [])
            #expect(try content(of: compared, in: level, shell) == before)
            for name in ["made-motion-photo.MP.jpg", "samsung-motion-photo.heic"] {
                let hashes = try ["in", level].map { folder in
                    let length =
                        "$(exiftool -a -s3 -DirectoryItemLength \(folder)/\(name) | tail -1 | grep -o '[0-9]*$')"
                    try shell.run("tail -c \(length) \(folder)/\(name) > video.mp4")
                    #expect(try places(in: tags(below: "video.mp4", in: shell)).isEmpty == (folder == level))
                    return try shell.run("ffmpeg -v error -i video.mp4 -c copy -f streamhash -").text
                }
                #expect(hashes[0] == hashes[1])
            }
        }
    }

    @Test func aDamagedFileIsRefusedOrClean() throws {
        let shell = try Shell()
        var random = SeededGenerator(seed: 5)
        for (path, original) in try Self.made.get().sorted(by: { $0.key < $1.key }) where original.count < 30_000 {
            for number in 0..<6 {
                var bytes = original
                for _ in 0...random.number(below: 3) {
                    // Most structure is near one end.
                    let distance = random.number(below: min(bytes.count, random.pick([200, 1500, .max])))
                    let offset = random.pick([distance, bytes.count - 1 - distance])
                    bytes[offset] = random.pick([0, 0xFF, bytes[offset] &+ 1, UInt8(random.number(below: 256))])
                }
                if number == 0 { bytes.removeLast(random.number(below: bytes.count / 2)) }
                try shell.scratch.write("in/\(number)-\(path.split(separator: "/").last ?? "")", bytes)
            }
        }
        let outcome = try shell.run(
            "coffer add --no-read in/* >&2; coffer export --to out --strip location --json", exits: 5)
        #expect(outcome.list("exported").count > 60 && outcome.list("not_cleaned").isEmpty)
        #expect(!outcome.errors.contains("worker"))
        #expect(try places(in: tags(below: "out", in: shell)) == [])
    }

    @Test func aLargeVideoIsCleanedFromItsHeadersAlone() throws {
        let shell = try Shell()
        let source = "ffmpeg -v error -f lavfi -i testsrc=s=640x480:r=10:d=3 -metadata location=+48.8583+002.2945/"
        let output = "-c:v rawvideo -pix_fmt uyvy422"
        try shell.run(
            "mkdir in && \(source) \(output) in/whole.mov -metadata location=+48.8583+002.2945/ \(output) "
                + "-frag_size 2000000 in/fragments.mov && convert -size 8x8 xc: in/dot.png && coffer add --no-read in/*"
        )
        #expect(try contents(of: shell.scratch["in/whole.mov"]).count > 16 << 20)
        try shell.run("coffer export --to out --strip location")
        let names = files(below: shell.scratch["in"])
        #expect(try content(of: names, in: "out", shell) == content(of: names, in: "in", shell))
        #expect(try shell.run("grep -l 48.8583 in/* out/*").text == "in/fragments.mov\nin/whole.mov\n")
    }

    @Test func whatCannotBeCleanedIsRefusedByName() throws {
        let shell = try shell(adding: "in/a.jpg camera.nef")
        try shell.scratch.write("lease.pdf", "%PDF-1.4\n1 0 obj\n")
        try shell.scratch.write("list.txt", "milk\n")
        try shell.run("head -c 3000 in/a.heic > cut.heic && exiftool -q -o side.xmp in/a.jpg")
        try shell.run("coffer add --no-read lease.pdf list.txt cut.heic side.xmp")

        let asked = try shell.run("coffer export --to asked --strip location --json", exits: 5, saying: "maker note")
        #expect(files(below: shell.scratch["asked"]) == ["a.jpg", "list.txt", "manifest.json"])
        let refused = asked.list("skipped").compactMap { ($0["source"] as? String)?.prefix { $0 != " " } }
        #expect(refused.sorted() == ["camera.nef", "cut.heic", "lease.pdf", "side.xmp"])
        try shell.run("coffer export lease cut --to nothing --strip all", exits: 6, saying: "cut.heic")
        #expect(files(below: shell.scratch["nothing"]) == [])
        try shell.run(
            "coffer share a.jpg lease --to s.age --password-file pass --strip all", exits: 6, saying: "lease.pdf")
        try shell.run("! ls -A | grep -E '[.](age|part)$'")
        try shell.run("coffer export --to x --strip gps", exits: 2)

        try shell.run("coffer config set export.strip location")
        try shell.run("coffer export a.jpg lease --to set", saying: "Not cleaned: lease.pdf")
        try shell.run("cmp set/lease.pdf lease.pdf && cmp set/a.jpg asked/a.jpg")
        try shell.run("coffer export camera --to raw", exits: 6)
        try shell.run("coffer export a.jpg --to none --strip none && cmp none/a.jpg in/a.jpg")
    }

    @Test func aPhotosVideoIsCleanedAndItsSidecarsStayBehind() throws {
        let shell = try shell(adding: "")
        let attached = ["loci.mp4", "a.xmp", "a.json"].map { #"{"name":"\#($0)","file":"\#($0)"}"# }.joined(
            separator: ",")
        try shell.scratch.write("in/a.json", #"{"geoData":{"latitude":48.8583}}"#)
        try shell.scratch.write(
            "in/manifest.json", #"{"format":"coffer-export","items":[{"file":"a.jpg","attachments":[\#(attached)]}]}"#)
        try shell.run("exiftool -q -o in/a.xmp in/a.jpg && coffer import --no-read in")
        try shell.run("coffer export --to whole && coffer export --to out --strip location")
        #expect(files(below: shell.scratch["whole"]).count == 5)
        let written = try snapshot(of: shell.scratch["out"])
        #expect(written.keys.sorted() == ["a.jpg", "loci.mp4", "manifest.json"])
        #expect(!written.values.contains { Self.traces.contains(where: $0.holds) })
    }

    @Test func noCaptionOrDisguisedMessageCarriesAPositionOut() throws {
        let shell = try Shell()
        try shell.scratch.write(
            "odd.eml", "X-Report: a\n" + String(repeating: " more of it\n", count: 500) + "MIME-Version: 1.0\n\nbody")
        try shell.run(
            "convert -size 9x9 xc:red c.png && exiftool -q '-XMP:Description=48.858370, 2.294481' c.png && coffer add c.png odd.eml"
        )
        #expect(try shell.run("coffer show c.png --json").object["caption"] as? String == "48.858370, 2.294481")
        try shell.run("coffer export --to out --strip location", exits: 5, saying: "odd.eml")
        try shell.run("grep -r 48.858 out", exits: 1)
    }

    @Test func companionsStayWithTheirPhotoThroughAnExportAndAnImport() throws {
        let shell = try Shell()
        let id = String(repeating: "a", count: 32)
        try shell.run(
            "mkdir 1 2 && convert -size 9x9 xc:red 1/p.png && convert -size 9x9 xc:blue 2/p.png && echo film > 2/p.mov")
        try shell.scratch.write("2/bare.json", #"{"format":"coffer-export","items":[{"id":"\#(id)","file":"p.png"}]}"#)
        try shell.scratch.write(
            "2/manifest.json",
            #"{"format":"coffer-export","items":[{"id":"\#(id)","file":"p.png","attachments":[{"name":"p.mov","file":"p.mov"}]}]}"#
        )
        try shell.run("coffer add 1/p.png && coffer import 2/bare.json && coffer import 2")
        try shell.run("coffer import 2", saying: "1 duplicate")
        try shell.run("coffer export --to out && cmp out/p/p.png 2/p.png && cmp out/p/p.mov 2/p.mov")
    }

    @Test func aShareAndItsManifestDescribeTheCleanedCopies() throws {
        let shell = try shell(adding: "")
        try shell.run("touch -d 2021-02-03 in/a.jpg && coffer add --no-read in/a.jpg && age-keygen -o key")
        try shell.run("echo trip | coffer note new Trip --attach in/a.png && coffer config set export.strip all")
        try shell.run("coffer share a.jpg Trip --to s.age --recipient $(age-keygen -y key)", saying: "2 files")
        try shell.run("mkdir out && age -d -i key s.age | tar x -C out")
        let written = try snapshot(of: shell.scratch["out"])
        #expect(written.keys.sorted() == ["Trip/Trip.md", "Trip/a.png", "a.jpg", "manifest.json"])
        for (name, bytes) in written {
            #expect(!(Self.traces + [Array("2021-02".utf8)]).contains(where: bytes.holds), "\(name)")
        }
        let line = try #require(try shell.run("cat out/manifest.json").list("items").first)
        #expect(line["size"] as? Int == written["a.jpg"]?.count)
        #expect(try shell.run("sha256sum < out/a.jpg").text.prefix(64) == line["sha256"] as? String ?? "")
        #expect(try shell.run("date -r out/a.jpg +%Y").text != "2021\n")

        try shell.run("echo raw | coffer note new Raw --attach camera.nef")
        try shell.run("coffer export Raw --to part", exits: 5, saying: "camera.nef")
        #expect(files(below: shell.scratch["part"]) == ["Raw/Raw.md", "manifest.json"])
    }
}
