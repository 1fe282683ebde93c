import Testing

@testable import CofferCLI

struct ManualTests {
    @Test func manShowsEveryCommandOptionAndExampleAsItIsTyped() throws {
        let page = try Shell(bare: true).run("coffer manual | MANWIDTH=400 man --warnings -l -")
        #expect(page.errors == "")
        for command in Command.all {
            let usage = command.usage.replacing("…", with: "...")
            let examples = command.examples.map { $0.replacing("…", with: "...") }
            for words in [usage] + examples + command.options.map({ "--\($0.name)" }) {
                #expect(page.text.contains(words), "\(words)")
            }
        }
    }
}
