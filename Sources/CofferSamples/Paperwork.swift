import Glibc

/// A household's paperwork, from businesses that do not exist.
package enum Paperwork {
    /// Each file's path within the folder, and its bytes.
    package static func files() throws -> [(path: String, bytes: [UInt8])] {
        [
            ("house/scan-0042.pdf", try SamplePDF.make([[.picture(Scan(warranty, degrees: 0.8))]])),
            ("house/electricity-bill.pdf", try SamplePDF.make([[.type(bill)]])),
            ("house/insurance-policy.pdf", try SamplePDF.make(policy.map { [.type($0)] })),
            ("house/maintenance.md", Array(note.utf8)),
            ("money/bank-statement.pdf", try SamplePDF.make([[.type(statement)]])),
            ("money/receipt.jpg", try Scan(receipt, degrees: -2, across: 300, down: 300).encoded(as: ".jpg[Q=80]")),
            ("money/expenses.csv", windows1252(expenses)),
            ("health/appointment.tif", try Scan.tiff(of: [Scan(appointment)])),
        ]
    }

    /// Writes the files under `folder`, making it if needed. It overwrites nothing.
    package static func write(to folder: String) throws {
        for (path, bytes) in try files() {
            let file = folder + "/" + path
            // A folder that cannot be made shows as a file that cannot be written.
            for slash in file.indices where file[slash] == "/" { mkdir(String(file[...slash]), 0o777) }
            guard let stream = fopen(file, "wx") else { throw failure(writing: file) }
            let isWhole = fwrite(bytes, 1, bytes.count, stream) == bytes.count
            guard fclose(stream) == 0, isWhole else { throw failure(writing: file) }
        }
    }

    private static func failure(writing file: String) -> SampleError {
        SampleError(description: "\(file): \(String(cString: strerror(errno)))")
    }

    /// Enough for the sample: the euro sign and Latin-1.
    private static func windows1252(_ text: String) -> [UInt8] {
        text.unicodeScalars.map { $0 == "€" ? 0x80 : UInt8(truncatingIfNeeded: $0.value) }
    }

    private static let warranty = Sheet(
        "Emberwick Heating: Boiler Warranty",
        [
            "Certificate EH-20418", "Date of installation: 14 March 2024", "",
            "Appliance: Emberwick Combi 30 condensing boiler", "Serial number: 7731 0925 4480", "",
            "This boiler warranty covers parts and labour for ten years from the date of",
            "installation, provided that the appliance is serviced every twelve months",
            "by a registered engineer.", "", "Damage from frost, limescale or sludge is not covered.",
            "Keep this certificate with the service record, and quote it when you call.",
        ])

    private static let bill = Sheet(
        "Brindlemoor Energy: Electricity Bill",
        [
            "Invoice INV-2024/07", "Date: 2 July 2024", "Account 5520 1187", "", "Item\tQuantity\tAmount",
            "Electricity used\t612 kWh\t149.94", "Standing charge\t91 days\t54.60", "VAT\t5%\t10.23",
            "Total due\t\t214.77", "", "We will collect this amount by direct debit on 16 July 2024.",
        ])

    private static let policy = [
        Sheet(
            "Quillhaven Mutual: Home Insurance",
            [
                "Policy QM-883104", "Date: 1 May 2024", "", "Buildings\t400,000", "Contents\t60,000",
                "Annual premium\t318.40", "", "Cover runs from 1 May 2024 to 30 April 2025.",
            ]),
        Sheet(
            "What is covered",
            [
                "Fire, storm, flood, theft and subsidence.", "Water that escapes from a pipe, tank or radiator.",
                "Bicycles kept in a locked shed, up to 1,500 each.", "", "The excess is 250 for each claim.",
            ]),
        Sheet(
            "How to claim",
            [
                "Tell us within thirty days, and send photographs of the damage.",
                "For a burglary, we need the crime reference number.", "Keep the receipts for emergency repairs.",
            ]),
    ]

    private static let statement = Sheet(
        "Fernwater Bank: Statement",
        [
            "Current account 0000 4417", "Date: 30 June 2024", "", "Date\tDescription\tAmount",
            "3 June\tSalary\t2,450.00", "5 June\tMortgage\t-910.00", "11 June\tTacklebury Hardware\t-41.85",
            "19 June\tWater rates\t-38.20", "", "Closing balance\t\t3,172.64",
        ])

    private static let receipt = Sheet(
        "Tacklebury Hardware",
        [
            "Receipt 10932", "11 June 2024 10:42", "", "Radiator key\t2.40", "Smoke alarm\t18.95",
            "Masonry paint\t20.50", "", "Total\t41.85", "Paid by card", "", "Thank you for your visit",
        ], width: 260, height: 300)

    private static let appointment = Sheet(
        "Larchfield Dental Practice",
        [
            "Date: 9 September 2024", "", "Your next appointment is on 7 October 2024 at 14:30.",
            "It is for a routine examination and a visit to the hygienist.", "",
            "Please give two days of notice if you cannot attend.",
        ])

    private static let note = """
        # Maintenance

        - Bleed the radiators in October.
        - Book the yearly boiler service before March.
        - The stopcock is under the kitchen sink.

        """

    private static let expenses = """
        Date;Payee;Purpose;Amount\r
        2024-08-03;Café Mirabeau-sur-Lac;Crêpes and coffee;14,50 €\r
        2024-08-04;Hôtel des Trois Hérons;Two nights;186,00 €\r
        2024-08-06;Péage;Motorway toll;23,10 €\r

        """
}
