import CofferTestSupport
import Foundation
import Testing

struct CardCommandTests {
    @Test func aNumberIsMaskedUntilThePassphraseIsGivenAgain() throws {
        let shell = try Shell()
        try shell.run(
            "printf '4111 1111 1111 1234\\r\\nPIN = 98765\\n' | coffer card add Visa --type payment --set expires=09/29"
        )
        let open = try shell.run(
            "coffer card ls; coffer ls --json; coffer ls --csv; coffer show visa; coffer search visa --json"
        ).text
        #expect(
            open.contains("•••• 1234") && open.contains("09/29") && !open.contains("4111 1") && !open.contains("98765"))
        #expect(try shell.run("coffer search 98765 --json").array.isEmpty)
        try shell.run("coffer card show visa", exits: 3, saying: "again")
        try shell.run("coffer edit visa --set number=1", exits: 2, saying: "secret")
        try shell.run("coffer card add Other --set cvv=123", exits: 2, saying: "secret")
        try shell.run("coffer export visa --to out", exits: 5, saying: "Left out the card")
        #expect(
            try shell.run("coffer card show visa --json --passphrase-file pass").object["number"] as? String
                == "4111 1111 1111 1234")
        #expect(
            try shell.run(
                "echo pin=1 | coffer card set visa >&2 && coffer card show visa --field pin --passphrase-file pass"
            ).text == "1\n")
    }

    @Test func aBarcodeIsReadFromAPhotoAndDrawnSoThatAScannerReadsIt() throws {
        let shell = try Shell.devices()
        try shell.run(
            "zint -b EANX -d 400638133393 --scale 3 -o back.png && a card add Club --back back.png", saying: "ean13")
        try shell.run("a cat club --attachment back", exits: 3, saying: "passphrase again")
        #expect(try shell.run("a search 4006381333931 --json").array.isEmpty)
        try shell.run("a export --with-secrets --to all && b init \(Shell.cheap) && b import all")
        try shell.run("b card show club --png drawn.png && b card show club --photo back | cmp - back.png")
        #expect(try shell.run("zbarimg -q --nodbus drawn.png").text == "EAN-13:4006381333931\n")
        try shell.run("echo 4006381333932 | a card add Typo --barcode-format ean13", exits: 1, saying: "check digit")
        try shell.run("a card add Typo --front in/lease.txt", exits: 1, saying: "not an image")
        #expect(try shell.run("a card ls --json").titles == ["Club"])
    }

    @Test func aBarcodeFollowsItsNumberWhichIsNeverTakenForAName() throws {
        let shell = try Shell.devices()
        try shell.run(
            "echo 1111 2222 | a card add Gym && a card set gym --barcode-format code128 && echo 'QUJDREVGR0hJSktMTQ==' | a card set gym"
        )
        #expect(try shell.run("a card show gym --field barcode").text == "QUJDREVGR0hJSktMTQ==\n")
        #expect(try !shell.run("a show gym --json").text.contains("QUJD"))
        try shell.run("a edit gym --set 'long=4012 8888 8888 1881'", exits: 2, saying: "secret")
    }

    @Test func aPhotoThatOutlivesItsCardIsStillASecret() throws {
        let shell = try Shell.devices()
        try shell.run("echo 1 | a card add Gym && a remote add box box && a sync && convert -size 9x9 xc:red side.png")
        try shell.recover("b", from: "box")
        try shell.run("b card set gym --front side.png && a purge gym --yes && a sync && b sync")
        try shell.run("b export --to out && ! find out -name '*.png' | grep .", saying: "Left out the card")
    }

    @Test func aConflictInASecretIsListedMasked() throws {
        let shell = try Shell.devices()
        try shell.run("echo 11112222 | a card add Gym && a remote add box box && a sync")
        try shell.recover("b", from: "box")
        try shell.run("echo pin=77777 | a card set gym && echo pin=88888 | b card set gym && a sync && b sync")
        let listed = try shell.run("b conflicts; b conflicts --json; b show gym --json").text
        #expect(listed.contains("secret/pin") && !listed.contains("77777\"") && !listed.contains("88888 "))
        try shell.run("b resolve gym --keep both")
        let pins = try shell.run("b card ls --json").array.map {
            try shell.run("b card show \($0["id"] ?? "") --field pin").text
        }
        #expect(pins.sorted() == ["77777\n", "88888\n"])
    }
}
