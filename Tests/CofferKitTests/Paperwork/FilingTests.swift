import CofferTestSupport
import Testing

@testable import CofferKit

/// The texts are made up, and model-labelled.
struct FilingTests {
    private func filing(_ text: String) -> Filing {
        Filing(pages: [text.replacing("|", with: "\n")], today: CalendarDate(year: 2026, month: 6, day: 1)!)
    }

    @Test(arguments: [
        ("Acme Tools: Drill Warranty\nSerial: 12\nWear is not covered.", "Acme Tools: Drill Warranty"),
        ("Printed on: 3 May 2024\nGarden Club\nnews", "Garden Club"), ("# Garden Club\nnews", "Garden Club"),
        ("@ Garden Club\nnews", "Garden Club"), ("• Garden Club\nnews", "Garden Club"),
    ])
    func aTitleComesFromTheTopLineUnlessThatIsALabel(text: String, title: String) throws {
        #expect(Filing(pages: [text], today: try CalendarDate(parsing: "2025-01-01")).title == title)
    }

    @Test(arguments: [
        ("Hill Plumbing|INVOICE|Due date: 05/04/2024|Invoice date: 03/04/2024|Amount due $120", "invoice 2024-03-04"),
        ("Hill Plumbing Ltd|INVOICE|Invoice date: 03/04/2024|Total due £120", "invoice 2024-04-03"),
        (
            "Stadtwerke Nord|Stromrechnung|Kundennummer 4711|Lieferdatum 01.02.24|Rechnungsdatum: 5. März 2024|zahlbar bis 19.03.2024",
            "invoice 2024-03-05"
        ),
        (
            "Garage du Parc|Facture n° 88|Date : 03/04/2024|Total HT 100|TVA 20|Net à payer pour le 30 avril 2024",
            "invoice 2024-04-03"
        ),
        ("Luz del Sur|FACTURA|Fecha de factura: 1 de diciembre de 2023|Base imponible 80|IVA", "invoice 2023-12-01"),
        (
            "CORNER MART|Tel 555-12-3456-7|MILK 2.10|SUBTOTAL 2.10|TOTAL 2.27|CASH 5.00|CHANGE 2.73|12/25/23 10:31",
            "receipt 2023-12-25"
        ),
        (
            "Markt am Tor|SUMME EUR 7,98|Gegeben Bar 10,00|Rückgeld 2,02|Vielen Dank für Ihren Einkauf|02.01.2025",
            "receipt 2025-01-02"
        ),
        (
            "Café Sol|Factura simplificada|Mesa 4|Total 6,40 IVA incluido|Efectivo|Gracias por su visita|06/07/2024",
            "receipt 2024-07-06"
        ),
        (
            "Lease Agreement|This agreement is made on March 1st, 2024 between the parties.|The tenant shall rent from April 1, 2024 to March 31, 2027.",
            "contract 2024-03-01 2027-03-31"
        ),
        (
            "Mietvertrag|zwischen dem Vermieter und dem Mieter|Das Mietverhältnis ist befristet bis zum|30.09.2028.|Berlin, den 12.08.2025",
            "contract 2025-08-12 2028-09-30"
        ),
        (
            "CONTRAT DE TRAVAIL|Entre les soussignés|Le présent contrat prendra fin le 31 août 2026.|Fait à Lyon, le 1er septembre 2025",
            "contract 2025-09-01 2026-08-31"
        ),
        (
            "Kontoauszug 3/2024|Girokonto|Alter Kontostand|Lastschrift Miete Rechnung|vom 01.03.2024 bis 31.03.2024",
            "bank 2024-03-31"
        ),
        (
            "Banque du Lac|Relevé de compte du 01/02/2024 au 29/02/2024|Ancien solde|Virement|Nouveau solde",
            "bank 2024-02-29"
        ),
        (
            "Finanzamt Mitte|Bescheid für 2023 über Einkommensteuer und Solidaritätszuschlag|Datum 14.06.2024|Sehr geehrte Damen und Herren|Festsetzung, Einkünfte, Einspruch|Mit freundlichen Grüßen",
            "tax 2024-06-14"
        ),
        ("Agencia Tributaria|Modelo 100|IRPF Ejercicio 2023|Contribuyente", "tax"),
        (
            "Hospital Central|Informe de alta|Paciente|Fecha de nacimiento: 02/03/1970|Fecha: 04/05/2024|Diagnóstico y tratamiento",
            "medical 2024-05-04"
        ),
        (
            "PASSPORT|Surname|Date of birth 12 AUG/AOÛT 74|Date of issue 16 APR/AVR 21|Date of expiry 15 APR/AVR 31",
            "id 2021-04-16 2031-04-15"
        ),
        ("P<UTOSPECIMEN<<SAMPLE<<<<<<<<<<<<<<<<<<<<<<<|L898902C36UTO7408122F1204159ZE184226B<<<<<10", "id 2012-04-15"),
        (
            "4 May 2024|Dear customer,|thank you for writing about your contract and the invoice. We will answer soon.|Yours sincerely",
            "letter 2024-05-04"
        ),
        ("Paris, le 2 juin 2024|Madame, Monsieur,|Je vous écris au sujet du jardin.|Cordialement", "letter 2024-06-02"),
        (
            "Apple crumble|Version 1.2.3.4, serves 4|Rub the butter into the flour, and bake until it is brown. 31/02/2024",
            "other"
        ),
        ("Arztbrief|Patient: Muster, *12.05.1961|Berlin, 22.04.2024|Diagnose", "medical 2024-04-22"),
        ("Votre facture du 03/04/2024|Prélèvement le 15/04/2024", "invoice 2024-04-03"),
        ("4 High Street, Leeds LS1 4AB|07/05/2024|Dear Sir|Yours sincerely", "letter 2024-05-07"),
        ("DOCUMENTO NACIONAL DE IDENTIDAD|EMISIÓN   VALIDEZ|12 03 2020   12 03 2030", "id 2020-03-12 2030-03-12"),
        ("Arbeitsvertrag|Es ist unbefristet. Die Probezeit endet am 30.09.2024", "contract"),
    ])
    func aDocumentGetsItsTypeAndDates(text: String, expected: String) {
        let found = filing(text)
        #expect(
            ([found.type.rawValue] + [found.date, found.expires].compactMap { $0?.description }).joined(separator: " ")
                == expected)
    }

    @Test func oneDateThatCanBeReadOnlyOneWayDecidesTheOthers() {
        #expect(filing("Date: 03/04/2024|Due: 17/04/2024").date?.description == "2024-04-03")
        #expect(filing("Datum der Rechnung: 03/04/2024|Fällig 04/17/2024").date?.description == "2024-03-04")
    }

    private func bill(_ firm: String, _ goods: String, _ number: Int) -> String {
        "\(firm)\nInvoice \(number)\nInvoice date: 2024-03-0\(number)\n\(goods)\nAmount due \(number)0 EUR. Payment terms: thirty days."
    }

    private func water(_ number: Int) -> String {
        bill(
            "Zanzibar Waterworks",
            "Meter reading, sewage, standing charge, cubic metres consumed, reservoir levy, Harbour Road", number)
    }

    @Test func aSuggestionReplacesOnlyANameThatSaysNothingAndNeverAnEdit() throws {
        try withVault { vault in
            let (scan, named) = (
                try vault.add("Scan_0042.txt", text: water(1)), try vault.add("water.txt", text: water(2))
            )
            #expect(
                scan.title == "Invoice 1 – Zanzibar Waterworks" && named.title == "water" && named.type == "invoice")
            #expect(try vault.space.item(named: "scan_0042").id == scan.id)
            try vault.edit(scan.id) { ($0.title, $0.type, $0.date) = ("Mine", "letter", .some(nil)) }
            let again = try vault.space.read([scan.id]).read[0]
            #expect(again.title == "Mine" && again.type == "letter" && again.date == nil && again.automaticFields == [])
        }
    }

    @Test func tagsAndFoldersAreLearnedFromTheUserAlone() throws {
        try withVault { vault in
            try vault.add("a.txt", text: water(1)) { ($0.addedTags, $0.folder) = (["water"], "Home/Bills") }
            let other = bill(
                "Alpine Telecom",
                "Mobile plan, roaming, broadband router rental, international calls, voicemail, Summit Street", 2)
            #expect(try vault.add("b.txt", text: other).tags == [])
            let learned = try vault.add("c.txt", text: water(3))
            #expect(learned.tags == ["water"] && learned.folder == "Home/Bills")
            try vault.edit(learned.id) { $0.removedTags = ["water"] }
            #expect(
                try vault.space.read([learned.id]).read[0].tags == [] && vault.add("d.txt", text: water(4)).tags == [])
            try vault.confirmed().set("filing.auto", to: "off")
            #expect(try vault.add("e.txt", text: water(5)).type == nil)
        }
    }

    @Test func whatEndsIsListedByItsEndDate() throws {
        let vault = try Fixture()
        try vault.add("lease.txt", text: "Lease agreement\nThe tenant shall stay until 2031-01-31.")
        let card = try vault.add("card.bin", noise(9)) { $0.expires = CalendarDate("2029-05-01") }
        try vault.add("offer.txt", text: "An offer of plums, valid until 2027-01-01")
        #expect(try vault.space.expiring().map(\.title) == ["card", "lease"])
        #expect(try vault.space.expiring(until: CalendarDate("2030-01-01")) == [card])
    }
}
