import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

struct MarkupTests {
    func markdown(_ html: String) -> String { MarkdownWriter.markdown(of: HTMLTree.parse(html)) }

    @Test(arguments: [
        ("<div>a</div><div>b</div><div><br/></div><div>c</div>", "a\nb\n\nc"),
        ("<h2>Title</h2><p>one<p>two<hr>", "## Title\n\none\n\ntwo\n\n---"),
        ("<b>a <i>b</i> </b>c <s>d</s> x<sup>2</sup> <code>a*b`</code>", "**a *b*** c ~~d~~ x<sup>2</sup> `` a*b` ``"),
        ("a&nbsp;b<br>&nbsp;&nbsp;c", "a b\n\u{a0}\u{a0}c"),
        ("<b>Note:</b>text", "<b>Note:</b>text"),
        ("<span style='font-weight: 700'>a</span><b style='font-weight:normal'> b</b>", "**a** b"),
        ("<ol start=3><li>a<li><p>b</p><ul><li>c</ul></ol>d", "3. a\n4. b\n   - c\n\nd"),
        ("<div><en-todo checked='true'/>a<br/><en-todo/>b</div><div>c</div>", "- [x] a\n- [ ] b\n\nc"),
        ("<div><en-todo/></div><div><en-todo/>b</div>", "- [ ] \n- [ ] b"),
        ("<ul><li><div><input type=checkbox checked> a</div></li></ul>", "- [x] a"),
        ("<blockquote><p>a</p><p>b</p></blockquote>c", "> a\n> \n> b\n\nc"),
        ("<pre><code class='language-c'>a  *b*\n\n```</code></pre>", "````c\na  *b*\n\n```\n````"),
        (
            "<table><tr><th colspan=2>a|b<tr><td rowspan=2>c<br>d<td>e<tr><td>f</table>",
            "| a\\|b |  |\n| --- | --- |\n| c<br>d | e |\n|  | f |"
        ),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table></table>", "a\n\n| b | c |\n| --- | --- |"),
        (
            "<a href='http://a.b/c d(e)'>x]</a> <a href=http://a.b>http://a.b</a>",
            "[x\\]](http://a.b/c%20d%28e%29) <http://a.b>"
        ),
        ("<a href=' java\nscript:x()'>a</a> <img src='http://a.b/t.png' alt=pic>", "a [pic](http://a.b/t.png)"),
        ("<style>p{}</style><script>if (a<b) '</p>'</SCRIPT><!-- <b> -->a < b &amp c", "a < b &amp c"),
        ("&eacute;&#x1F600;&#146;&#xD800; &lt;b&gt;", "é😀’\u{fffd} \\<b>"),
        ("<a href=\"x>never closed</b></div> rest", "[never closed rest](x)"),
        ("<!DOCTYPE a [<!ENTITY e SYSTEM 'other'>]><p>&e;</p>", "]>\n\n&e;"),
    ])
    func htmlBecomesMarkdown(html: String, expected: String) { #expect(markdown(html) == expected) }

    @Test(arguments: [
        "2 * 3 * 4 and snake_case_name", "#hashtag, a < b, AT&T, [sic], C:\\Users", "- milk\n- eggs\n\n1. first",
        "https://example.com/_a_/~b~", "5* hotel, ~10 min, it`s | fine",
    ])
    func textThatIsNoMarkupIsLeftAlone(text: String) { #expect(Escaper.plain(text) == text) }

    @Test func textShowsAsTypedInGitHubsRenderer() throws {
        var generator = SeededGenerator(seed: 7)
        let pieces = [
            "*", "**", "_", "`", "```", "~", "~~", "[", "]", "(", ")", "](", "]:", "!", "<", ">", "<b>", "&amp;", "\\",
            "#", "|",
            "---", "=", " ", " ", "\n", "a", "word", "é", ":", "<1@a.b>",
        ]
        let texts = (0..<3000).map { _ in (0...generator.number(below: 9)).map { _ in generator.pick(pieces) }.joined()
        }
        .filter { $0.components(separatedBy: "\n").allSatisfy { $0.drop { $0 == " " }.prefix(2) != "* " } }
        func html(_ text: String) -> String {
            text.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(">", with: "&gt;")
        }
        let scratch = try Scratch()
        for convert in [Escaper.plain, { markdown(html($0).replacing("\n", with: "<br>")) }] {
            try scratch.write("in.md", texts.map(convert).joined(separator: "\n\nNEXT\n\n"))
            try scratch.shell("cmark-gfm -e table -e strikethrough -e tasklist in.md > out.html")
            let shown = try String(contentsOfFile: scratch["out.html"], encoding: .utf8).components(
                separatedBy: "<p>NEXT</p>")
            try #require(shown.count == texts.count)
            let changed = zip(texts, shown).filter { text, shown in
                shown.replacing("<p>", with: "").replacing("</p>", with: "").filter { !$0.isWhitespace }
                    != html(text).filter { !$0.isWhitespace }
            }
            #expect(changed.prefix(8).map { "\($0.debugDescription) \($1.debugDescription)" } == [])
        }
    }

    @Test(arguments: ["<div>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<b><i>", "<pre>"])
    func deepNestingKeepsTheTextAndStaysSmall(tags: String) {
        let text = markdown(String(repeating: tags, count: 3000) + "needle")
        #expect(text.contains("needle") && text.utf8.count < 2000)
    }

    @Test func aLongAddressIsNotRepeatedForEveryLine() {
        let html = "<a href='http://\(String(repeating: "a", count: 8000))'>" + String(repeating: "x<br>", count: 2000)
        #expect(markdown(html).utf8.count < html.utf8.count * 3)
    }

    @Test func tagSoupNeverLosesAWord() {
        var generator = SeededGenerator(seed: 9)
        let names = "div p b i a ul ol li table tr td caption pre code blockquote h1 br hr en-todo img".split(
            separator: " ")
        for _ in 0..<500 {
            let words = (0..<12).map { "w\($0)w" }
            let html = words.map { word in
                (0..<generator.number(below: 4)).map { _ in
                    generator.pick(["<", "<", "</"]) + generator.pick(names) + ">"
                }.joined() + word
            }.joined()
            #expect(words.allSatisfy(markdown(html).contains), "\(html)")
        }
    }

    @Test func scanningMarkdownChangesNothingUnasked() {
        var generator = SeededGenerator(seed: 3)
        let pieces = [
            "[", "]", "[[", "]]", "(", ")", "](", "!", "`", "```", "\\", "\n", " ", "<a", " src=", "\"", ">", "#", "é",
            "|", "]:",
        ]
        for _ in 0..<3000 {
            let text = (0..<generator.number(below: 24)).map { _ in generator.pick(pieces) }.joined()
            #expect(MarkdownScanner(text) { _ in nil }.text == text)
            for replacement in [MarkdownScanner.Replacement.file(name: "f"), .note(title: "n")] {
                let changed = MarkdownScanner(text) { _ in replacement }.text
                #expect(changed == text || changed.contains("f") || changed.contains("[[n") || changed.contains("n.md"))
            }
        }
    }

    @Test(arguments: [
        ("19691006T084413Z", "1969-10-06T08:44:13Z"), ("2024-02-29 10:00+05:30", "2024-02-29T04:30:00Z"),
        ("Wed May 10 2023 01:18:26 GMT+0200 (Sommerzeit)", "2023-05-09T23:18:26Z"), ("2757600913T000000Z", "none"),
        ("2023-02-29T00:00:00Z", "none"), ("2023-01-01T25:00:00Z", "none"), ("", "none"),
    ])
    func datesAreReadAsAppsWriteThem(written: String, expected: String) {
        #expect(Date(written: written) == utcDate(expected))
    }
}
