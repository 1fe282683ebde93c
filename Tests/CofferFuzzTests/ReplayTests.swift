import Testing

/// Runs the fuzzers' functions on known inputs. `make fuzz` looks for new ones.
struct ReplayTests {
    @Test(arguments: fuzzTargets.indices.map { fuzzTargets[$0].name })
    func everySeedIsTakenAndNoInputThatOnceFailedDoesSoAgain(name: String) throws {
        let target = try #require(fuzzTargets.first { $0.name == name })
        let seeds = try target.seeds()
        #expect(!seeds.isEmpty)
        for (name, input) in seeds {
            #expect(try target.run(input), "\(name)")
        }
        for (name, input) in try target.failures() {
            #expect(throws: Never.self, "\(name)") { try target.run(input) }
        }
    }
}
