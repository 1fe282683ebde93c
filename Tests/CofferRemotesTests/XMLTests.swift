import Testing

@testable import CofferRemotes

struct XMLTests {
    let sample =
        "\u{feff}<?xml version='1.0'?><!-- c --><d:a x=\"1>\" y = '2'><b>&lt;&#65;&#x42;<![CDATA[&<]]></b><c/></d:a >\n"

    @Test func textIsUnescapedAndPrefixesAreDropped() throws {
        let root = try #require(XMLElement.parse(Array(sample.utf8)))
        #expect(root.name == "a" && root.children.map(\.name) == ["b", "c"] && root["b"]?.text == "<AB&<")
    }

    @Test(arguments: [
        "", "text", "<a></b>", "<a/><a/>", "<a/>Internal Server Error", "<a>&x;</a>", "<a>&#xD800;</a>", "<a b></a>",
        "<!DOCTYPE a [<!ENTITY x 'y'>]><a>&x;</a>", "<!DOCTYPE a><a/>",
    ])
    func whatIsMalformedOrDeclaresEntitiesIsRefused(text: String) {
        #expect(XMLElement.parse(Array(text.utf8)) == nil)
    }

    @Test func aDocumentThatIsCutShortOrTooDeepIsRefused() {
        let bytes = Array(sample.utf8.dropLast())
        for length in bytes.indices { #expect(XMLElement.parse(Array(bytes.prefix(length))) == nil) }
        let deep = String(repeating: "<a>", count: 100_000) + String(repeating: "</a>", count: 100_000)
        #expect(XMLElement.parse(Array(deep.utf8)) == nil)
    }
}
