import CofferTestSupport
import Foundation
import Testing

/// Photos and videos that ImageMagick, FFmpeg and ExifTool make.
struct PhotoTests {
    private static let tools = #"""
        set -e
        still() { f=$1; shift; mkdir -p "$(dirname "$f")"; convert -size 60x40 xc:gray -set comment "$f" "$f"; tag "$f" "$@"; }
        film() { f=$1; t=$2; shift 2; ffmpeg -v error -f lavfi -i "testsrc=s=64x48:r=5:d=$t" -metadata "title=$f" "$@" "$f"; }
        tag() { [ $# = 1 ] || exiftool -q -overwrite_original "$@"; }
        takeout() {
            echo "{\"title\": \"$3\", \"description\": \"$2\", \"photoTakenTime\": {\"timestamp\": \"1562284799\"},
                \"geoData\": {\"latitude\": 0.0, \"longitude\": 0.0}, \"geoDataExif\": {\"latitude\": -1.5, \"longitude\": 2.25}}" > "$1"
        }
        colour() { convert - -format "%[fx:round(p{$1}.r)]%[fx:round(p{$1}.g)]%[fx:round(p{$1}.b)] %wx%h" info:; }

        """#

    private let shell: Shell

    init() throws { shell = try Shell() }

    @discardableResult
    private func run(_ script: String) throws -> Shell.Outcome { try shell.run(Self.tools + script) }

    private func items(_ options: String = "") throws -> [String: [String: Any]] {
        Dictionary(try shell.run("coffer ls --json \(options)").array.map { ($0["name"] as? String ?? "", $0) }) { $1 }
    }

    private func attachments() throws -> [String: [String]] {
        try items().mapValues { ($0["attachments"] as? [[String: Any]] ?? []).compactMap { $0["name"] as? String } }
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func theSamplesMatchTheirMetadata() throws {
        let expected = try #require(SharedSamples.json("photos/expected.json") as? [String: [String: Any]])
        let paths = expected.keys.map { "\(SharedSamples.folder)/photos/\($0)" }
        try shell.run("TZ=Pacific/Kiritimati coffer add \(paths.joined(separator: " "))")
        let (found, attached) = (try items(), try attachments())
        #expect(Set(found.keys) == Set(expected.keys))
        for (name, want) in expected {
            let item = try #require(found[name])
            let taken = want["taken"] as? String ?? want["sidecar_taken"] as? String
            #expect(["width", "height"].allSatisfy { item[$0] as? Int == want[$0] as? Int }, "\(name)")
            #expect(
                item["taken"] as? String == taken && item["date"] as? String == taken.map { String($0.prefix(10)) },
                "\(name)")
            #expect(item["has_location"] as? Bool == (want["sidecar_has_gps"] ?? want["has_gps"]) as? Bool, "\(name)")
            #expect(attached[name] == ((want["sidecar"] as? String).map { [$0] } ?? []))
        }
    }

    @Test func detailsComeFromEachFormatAndYieldToTheUser() throws {
        let tags =
            "-DateTimeOriginal='2020:12:31 23:59:58' -OffsetTimeOriginal=-09:30 -GPSLatitude*=-33.5 -GPSLongitude*=151.25"
        try run(
            """
            for f in jpg png webp tif; do still in/a.$f \(tags) -XMP:Description='Quokka à table'; done
            still in/b.gif -XMP:DateTimeOriginal='2020:12:31 23:59:58-09:30' -XMP:GPSLatitude=-33.5 \
                -XMP:GPSLongitude=151.25 -XMP:Description='Quokka à table'
            film in/c.mov 1; tag in/c.mov -Keys:CreationDate='2020:12:31 23:59:58-09:30' \
                -Keys:GPSCoordinates='-33.5, 151.25' -Keys:Description='Quokka à table'
            still in/unset.jpg -n -DateTimeOriginal='0000:00:00 00:00:00' -GPSLatitude=0 -GPSLongitude=0 \
                -ImageDescription='OLYMPUS DIGITAL CAMERA   '
            TZ=Asia/Tokyo coffer add in
            """)
        let found = try shell.run("coffer search quokka --json").array
        #expect(found.count == 6)
        for listed in found {
            let item = try shell.run("coffer show \(listed["id"] ?? "") --json").object
            #expect(
                ["taken", "date", "caption"].map { item[$0] as? String } == [
                    "2020-12-31T23:59:58-09:30", "2020-12-31", "Quokka à table",
                ])
            #expect(
                item["location"] as? [String: Double] == ["latitude": -33.5, "longitude": 151.25]
                    && listed["location"] == nil)
        }
        let unset = try #require(items()["unset.jpg"])
        #expect(unset["taken"] is NSNull && unset["caption"] is NSNull && unset["has_location"] as? Bool == false)
        #expect(try items()["c.mov"]?["duration"] as? Double == 1)

        try run(
            "coffer edit a.jpg --caption Wombat --date 1999-01-02; coffer edit a.png --caption ''; coffer read a.jpg a.png"
        )
        #expect(try shell.run("coffer search 'wombat year:1999' --json").titles == ["a"])
        #expect(try shell.run("coffer search quokka --json").array.count == 4)
    }

    @Test func previewsAreUprightAndOfTheSizeAskedFor() throws {
        // Red is stored at the top left, and a quarter turn clockwise brings it to the top right.
        try run(
            """
            convert -size 160x80 xc:blue -fill red -draw 'rectangle 0,0 79,39' a.jpg
            ffmpeg -v error -i a.jpg -vf tpad=start=10,format=yuv420p -vf tpad=start=10:stop=10:stop_mode=clone b.mp4
            tag a.jpg -Orientation#=6 -GPSLatitude=5; tag b.mp4 -Rotation=90; echo words > c.txt; coffer add a.jpg b.mp4 c.txt
            """)
        for name in ["a", "b"] {
            #expect(try run("coffer preview \(name) --size 80 | colour 30,10").text == "100 40x80")
            #expect(try run("coffer preview \(name) --thumbnail | colour 20,20").text == "001 80x160")
        }
        #expect(try items().values.compactMap { $0["height"] as? Int } == [160, 160])
        #expect(try run("coffer preview a | exiftool -EXIF:all -XMP:all -").text == "")
        try shell.run("coffer preview c", exits: 1, saying: "not a picture")
        try shell.run("coffer preview a --size 9000", exits: 2, saying: "8192")
    }

    /// BT.2408 gives the signal of white paper as 75% in HLG and 58% in PQ. Taken as sRGB, it would be grey.
    @Test(arguments: [("arib-std-b67", "bfbfbf"), ("smpte2084", "949494")])
    func paperInHDRIsNearlyWhite(transfer: String, signal: String) throws {
        let level = try run(
            """
            ffmpeg -v error -f lavfi -i color=0x\(signal):s=64x64:d=0.1 -pix_fmt yuv420p10le -color_trc \(transfer) \
                -color_primaries bt2020 -colorspace bt2020nc a.mp4
            coffer add --no-read a.mp4 >&2; coffer preview a | convert - -format '%[fx:round(100*mean)]' info:
            """)
        #expect((84...96).contains(Int(level.text) ?? 0), "\(level.text)")
    }

    @Test func companionsArePairedOnEvidenceAndNeverLost() throws {
        try run(
            """
            at="-DateTimeOriginal=2021:06:01T14:00:00"
            for n in live late long other shot; do still in/$n.JPG $at; done
            film in/live.MOV 2 -metadata creation_time=2021-06-01T08:15:01Z
            film in/long.mov 30; film in/other.mp4 2 -metadata creation_time=2021-06-03T14:00:00Z
            still shot.tif $at; mv shot.tif in/shot.NEF
            coffer add in; film in/late.mp4 2
            """)
        try shell.run("coffer add in/late.mp4", saying: "Attached")
        let expected = [
            "live.JPG": ["live.MOV"], "late.JPG": ["late.mp4"], "shot.JPG": ["shot.NEF"], "long.JPG": [],
            "long.mov": [],
            "other.JPG": [], "other.mp4": [],
        ]
        #expect(try attachments() == expected)
        #expect(try shell.run("coffer add in --json").list("added").isEmpty && attachments() == expected)
        try run(
            """
            mv in/late.mp4 first.mp4; film in/late.mp4 1; coffer add in; coffer export --to out
            cmp out/in/late.mp4 first.mp4; cmp 'out/in/late (2).mp4' in/late.mp4; cmp out/in/shot.NEF in/shot.NEF
            """)
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func applesIdentifierDecidesAPair() throws {
        try run(
            """
            from=\(SharedSamples.folder)/photos/gps.avif; id=$(exiftool -s3 -Apple:MediaGroupUUID -Apple:ContentIdentifier $from)
            key="-movflags use_metadata_tags -metadata com.apple.quicktime.content.identifier"
            mkdir in; cp $from in/a.avif; (cat $from; echo) > in/b.avif
            film in/a.mov 1 -metadata creation_time=2001-01-01T01:01:01Z $key=$id
            film in/b.mov 1 $key=another; coffer add --no-read in
            """)
        #expect(try attachments() == ["a.avif": ["a.mov"], "b.avif": [], "b.mov": []])
    }

    @Test func takeoutsNamesAreMatched() throws {
        let long = "a name that is longer than Takeout lets it be, "
        let cut = String(long.prefix(46))
        let sidecars = [
            "a.jpg": "a.jpg.json", "a(1).jpg": "a.jpg(1).json", "a-edited.jpg": "a.jpg.json",
            "b.png": "b.png.supplemental-metadata.json", "b(2).png": "b.png.supplemental-metadata(2).json",
            "c.jpg": "c.jpg.s.json", "d.jpg": "d.jpg..json", "e.jpg": "e.supplemental-metadata.json",
            "f (1).jpg": "f (1).jpg.suppl.json", long + "x.jpg": cut + ".json", long + "y.jpg": cut + "(1).json",
        ]
        let making = sidecars.map {
            "still 'in/\($0)'; takeout 'in/\($1)' '\($1)' '\($0.replacing("-edited", with: ""))'"
        }
        try run(
            making.joined(separator: "\n")
                + "\nstill in/g.jpg; echo '{\"labels\": []}' > in/g.json; takeout in/gone.jpg.json x; coffer add in")
        #expect(
            try attachments()
                == sidecars.mapValues { [$0] }.merging(["g.jpg": [], "g.json": [], "gone.jpg.json": []]) { $1 })
        for (name, item) in try items() where sidecars[name] != nil {
            #expect(item["caption"] as? String == sidecars[name] && item["taken"] as? String == "2019-07-04T23:59:59Z")
        }
    }

    @Test func anXMPSidecarCorrectsItsPhotoAndABadOneIsNamed() throws {
        try run(
            """
            still a.jpg -DateTimeOriginal='2000:01:01 01:01:01' -ImageDescription=old; still b.jpg
            exiftool -q -DateTimeOriginal='1987:06:05 04:03:02' -Description=first a.xmp; coffer add a.jpg
            echo '<!DOCTYPE r [<!ENTITY e "x">]><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">&e;' > b.jpg.xmp
            """)
        #expect(
            try ["taken", "caption"].map { try items()["a.jpg"]?[$0] as? String } == ["1987-06-05T04:03:02", "first"])
        try shell.run("coffer add b.jpg", saying: "in b.jpg.xmp, it is damaged")
        try run("tag a.xmp -Description=second; coffer add a.xmp")
        #expect(try items()["a.jpg"]?["caption"] as? String == "second")
        #expect(try attachments() == ["a.jpg": ["a (2).xmp", "a.xmp"], "b.jpg": ["b.jpg.xmp"]])
    }

    @Test func aVideoThatIsCutShortIsStoredAndNamed() throws {
        try run("film a.mp4 2; head -c 500 a.mp4 > cut.mp4")
        try shell.run("coffer add cut.mp4 && coffer cat cut | cmp - cut.mp4", saying: "damaged or cut short")
    }

    @Test func albumsNestAndSurviveAnExport() throws {
        func albums() throws -> [String] {
            try shell.run("coffer album ls --json").array.map { "\($0["name"] ?? "") \($0["count"] ?? "")" }
        }
        try run(
            """
            still in/Crete/a.jpg -DateTimeOriginal='2019:07:05 01:00:00' -OffsetTimeOriginal=+03:00 -ImageDescription=junk
            still in/Crete/b.jpg; takeout in/Crete/b.jpg.json beach; still in/0.jpg; echo x > in/Crete/notes.txt
            mkdir in/Best; cp in/Crete/a.jpg in/Best; coffer add in --albums --folder Trips
            """)
        #expect(try albums() == ["Trips 3", "Trips/Best 1", "Trips/Crete 2"])
        #expect(try shell.run("coffer ls --album trips --sort taken --json").titles == ["a", "b", "0"])
        try run(
            """
            coffer album create Empty/Inner; coffer album add empty 0; coffer album remove Trips/Best a
            coffer album rename trips Holidays/2019; coffer album rm Holidays/2019/Best
            coffer edit a --caption ''; coffer edit 0 --caption mine
            """)
        let expected = ["Empty 1", "Empty/Inner 0", "Holidays 3", "Holidays/2019 3", "Holidays/2019/Crete 2"]
        #expect(try albums() == expected)
        #expect(try shell.run("coffer search album:holidays -album:empty --json").titles.sorted() == ["a", "b"])
        try shell.run("coffer album rm Trips", exits: 1, saying: "no album")

        let before = try items() as NSDictionary
        try run(
            """
            coffer export --to out; coffer lock; rm -r vault; coffer init \(Shell.cheap) --passphrase-file pass
            coffer unlock --passphrase-file pass; coffer import out
            """)
        #expect(try albums() == expected && items() as NSDictionary == before)
    }

    @Test func albumsMergeAsSets() throws {
        try run(
            """
            echo x > x.txt; coffer add x.txt; coffer album add Old x; cp -r vault copy
            other="coffer --vault copy --passphrase-file pass"
            $other album add Theirs x; $other album remove Old x; coffer album add Mine x
            cp -rn copy/segments vault || true
            """)
        #expect(try items()["x.txt"]?["albums"] as? [String] == ["Mine", "Theirs"])
    }
}
