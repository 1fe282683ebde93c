import CofferStore
import CofferTestSupport
import Synchronization
import Testing

/// The contract of `ObjectStore`, on every back end.
struct ConformanceTests {
    @Test(arguments: Backend.available)
    func aListingHasEveryObjectBelowItsFolderAndNoOther(_ backend: Backend) throws {
        let store = try backend.store()
        let packs = ["packs/3f/3f9a": 10, "packs/3f/3f00": 1, "packs/stray": 2, "packs/a/b/c/deep": 3]
        let others = ["packs-old/x": 4, "segments/1": 5, "top": 6]
        let all = packs.merging(others) { first, _ in first }
        for (key, size) in all { try store.put(key, .bytes(noise(size))) }
        #expect(try store.sizes(in: "packs") == packs)
        #expect(try store.sizes(in: "packs/a") == ["packs/a/b/c/deep": 3])
        #expect(try store.sizes(in: "") == all)
        #expect(try store.list("absent").isEmpty && store.list("pack").isEmpty)
        #expect(try Set(store.list("packs")) == Set(store.list("packs")))
    }

    @Test(arguments: Backend.available)
    func aReadGivesLessAtTheEndAndNothingPastIt(_ backend: Backend) throws {
        let (store, bytes) = (try backend.store(), noise(5000))
        try store.put("a/b", .bytes(bytes))
        let ranges = [
            0..<5000, 0..<1, 17..<4000, 4999..<5000, 4000..<9000, 5000..<5001, 7000..<8000, 9..<9, 0..<0, 3..<Int.max,
        ]
        for range in ranges {
            #expect(try store.read("a/b", range: range) == Array(bytes[range.clamped(to: 0..<5000)]), "\(range)")
        }
        #expect(try store.read("a/absent", range: 0..<10) == nil)
        #expect(try store.read("absent/b", range: 0..<0) == nil)
    }

    @Test(arguments: Backend.available)
    func anEmptyObjectIsAnObject(_ backend: Backend) throws {
        let store = try backend.store()
        try store.put("a/empty", .bytes([]))
        #expect(try store.sizes(in: "a") == ["a/empty": 0])
        #expect(try store.read("a/empty", range: 0..<10) == [])
    }

    @Test(arguments: Backend.available)
    func puttingAndDeletingCanBeRepeated(_ backend: Backend) throws {
        let store = try backend.store()
        for key in ["a/1", "a/1", "a/2"] { try store.put(key, .bytes([1, 2, 3])) }
        #expect(try store.sizes(in: "a") == ["a/1": 3, "a/2": 3])
        for key in ["a/1", "a/1", "never/there"] { try store.delete(key) }
        #expect(try store.sizes(in: "a") == ["a/2": 3])
        #expect(try store.read("a/1", range: 0..<3) == nil)
    }

    @Test(arguments: Backend.available)
    func aNameComesBackAsItWasPut(_ backend: Backend) throws {
        let store = try backend.store()
        let names = [
            "3f9a (conflicted copy)", "3f9a (laptop's conflicted copy 2024-01-01)", "3f.sync-conflict-20240101-ABC",
            "a+b c", "100%", "%41", "<a>&amp;\"", "what?#=;", "Grüße 日本",
        ].map { "my files/" + $0 }
        for name in names { try store.put(name, .bytes(Array(name.utf8))) }
        #expect(try Set(store.sizes(in: "my files").keys) == Set(names))
        for name in names {
            #expect(try store.holds(Array(name.utf8), at: name))
            try store.delete(name)
        }
        #expect(try store.list("my files").isEmpty)
    }

    @Test(arguments: Backend.available)
    func aFileAsLargeAsAPackIsStoredWhole(_ backend: Backend) throws {
        let (store, scratch, bytes) = (try backend.store(), try Scratch(), noise(32 << 20))
        try overwrite(scratch["pack"], with: bytes)
        try store.put("packs/large", .file(Disk.real.open(FilePath(scratch["pack"]))))
        #expect(try store.sizes(in: "packs") == ["packs/large": 32 << 20])
        #expect(try store.holds(bytes, at: "packs/large"))
        #expect(try store.read("packs/large", range: 30_000_000..<30_000_100) == Array(bytes[30_000_000..<30_000_100]))
        try store.delete("packs/large")
    }

    /// S3 lists 1,000 keys to a page.
    @Test(arguments: Backend.available)
    func overAThousandObjectsPutFromFourThreadsAreAllListed(_ backend: Backend) throws {
        let store = try backend.store()
        let sizes = Dictionary(uniqueKeysWithValues: (0..<1030).map { ("packs/\($0 % 7)/n +\($0)", $0 % 50 + 1) })
        let waiting = Mutex(Array(sizes))
        let failures = Mutex<[String]>([])
        Threads.run(4) {
            while let (key, size) = waiting.withLock({ $0.popLast() }) {
                do { try store.put(key, .bytes(noise(size))) } catch { failures.withLock { $0.append("\(error)") } }
            }
        }
        #expect(failures.withLock { $0 } == [])
        #expect(try store.sizes(in: "packs") == sizes)
    }

    @Test(arguments: Backend.available)
    func aMissingRootNeverPassesForAnEmptyOne(_ backend: Backend) throws {
        let store = try backend.store(isPrepared: false)
        expectFailure(.unreachable) { try store.list("segments") }
        expectFailure(.unreachable) { try store.list("") }
        try store.prepare()
        try store.prepare()
        #expect(try store.list("segments").isEmpty)
    }
}
