import CofferPeers
import CofferTestSupport
import Foundation
import Testing

struct QRCodeTests {
    static let reader = "/usr/bin/zbarimg"

    @Test(.enabled(if: FileManager.default.fileExists(atPath: reader), "zbarimg is not installed"))
    func zbarReadsTheCodeBackFromADarkTerminal() throws {
        let text = "coffer-pair:192.168.1.9:7400/\(noise(16).map { String($0, radix: 16) }.joined())"
        let (colours, reset) = ("\u{1b}[38;5;16;48;5;231m", "\u{1b}[0m")
        let lines = try #require(QRCode.terminalLines(for: text))
        #expect(lines.allSatisfy { $0.hasPrefix(colours + "    ") && $0.hasSuffix("    " + reset) })
        let cells = lines.map { "██" + $0.dropFirst(colours.count).dropLast(reset.count) + "██" }
        let rows = cells.flatMap { line in
            ["█▀", "█▄"].map { dark in line.flatMap { [UInt8](repeating: dark.contains($0) ? 0 : 255, count: 4) } }
        }.flatMap { repeatElement($0, count: 4) }
        let scratch = try Scratch()
        let image = try scratch.write("code.pgm", Array("P5 \(rows[0].count) \(rows.count) 255\n".utf8) + rows.joined())

        let (process, output) = (Process(), Pipe())
        process.executableURL = URL(fileURLWithPath: Self.reader)
        process.arguments = ["--quiet", "--raw", "--nodbus", image]
        process.standardOutput = output
        try process.run()
        let read = output.fileHandleForReading.readDataToEndOfFile()
        process.waitUntilExit()
        #expect(String(decoding: read, as: UTF8.self) == text + "\n")
        extendLifetime(scratch)
    }

    @Test func textThatNoCodeCanHoldHasNone() {
        for text in [String(repeating: "a", count: 3000), "", "a\0b"] {
            #expect(QRCode.terminalLines(for: text) == nil)
        }
    }
}
