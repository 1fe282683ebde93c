/// When a document was written, and when what it grants comes to an end.
struct DocumentDates {
    private(set) var written: CalendarDate?
    private(set) var end: CalendarDate?

    private enum Role: CaseIterable {
        case end, other, own, plain

        /// Where several labels stand before a date, the nearest counts, and of those the longest.
        init?(label: String) {
            let wording = Wording(label)
            guard !wording.has(anyOf: Self.trials) else {
                self = .other
                return
            }
            let found = Self.allCases.flatMap { role in
                (Self.cues[role] ?? []).flatMap { cue in
                    wording.places(of: cue).map { (role, $0 + cue.words.count, cue.words.count) }
                }
            }
            let specific = found.filter { $0.0 != .plain }
            guard let best = (specific.isEmpty ? found : specific).max(by: { ($0.1, $0.2) < ($1.1, $1.2) }) else {
                return nil
            }
            self = best.0
        }

        /// Their end is not the contract's.
        private static let trials = Cue.list("probezeit, probation*, trial period, essai, prueba")

        private static let cues: [Role: [Cue]] = [
            .end: """
            expir*, exp, valid until, valid to, valid thru, valid through, until, ends, end on, ending, end date, terminates, terminate on,
            gultig bis, bis, ablauf*, endet, *ende, befristet, jusqu, prend fin, prendra fin, date de fin, termine, terminera,
            hasta, caducidad, caduca, validez, finaliza*, fecha de fin, vigencia
            """,
            .other: """
            due, pay by, birth, born, dob, deliver*, ship*, order date, period, start*, commenc*, begin*, since, from, next, printed, revised, rev,
            fallig*, zahlbar, zahlbar bis, geb, geboren, geburts*, liefer*, leistungs*, bestell*, *zeitraum, *beginn, seit, ab, schreiben vom,
            prelev*, echeance, naissance, ne le, nee le, livraison, periode, a compter, effet, depuis, avant le,
            vencimiento, nacimiento, nacid*, entrega, periodo, desde, inicio, a partir, antes del
            """,
            .own: """
            invoice date, date of issue, issue date, issued, statement date, bill date, dated, iss, signed, made on, date of invoice, report date,
            rechnungsdatum, ausstellungsdatum, belegdatum, ausgestellt, rechnung vom, erstellt,
            facture du, date de facture, date de facturation, emission, emis*, delivrance, delivre*, fait a, fait le, etabli*,
            fecha de factura, fecha factura, expedicion, emision, firmado
            """,
            .plain: "date, datum, fecha, den, le, vom",
        ].mapValues(Cue.list)
    }

    private static let joiners: Set = ["to", "through", "au", "al", "a", "hasta", "bis", "bis zum"]
    private static let dayFirstPlaces = Cue.list(
        "vat, gst, hmrc, nhs, sort code, postcode, ltd, plc, united kingdom, australia, ireland, india, gbp, eur")

    /// As `LS1 4AB` or `SW1A 1AA`.
    private static func hasBritishPostcode(_ text: Substring) -> Bool {
        let shapes = text.prefix(2000).split { $0.isWhitespace || $0 == "," }.map {
            String($0.map { $0.isNumber ? "9" : $0.isUppercase ? "A" : "?" })
        }
        return zip(shapes, shapes.dropFirst()).contains {
            ["A9", "A99", "AA9", "AA99", "A9A", "AA9A"].contains($0) && $1 == "9AA"
        }
    }

    init(in text: Substring, _ wording: Wording, type: DocumentType, today: CalendarDate) {
        var found: [(date: WrittenDate, role: Role?)] = []
        var above = ""
        for line in text.split(whereSeparator: \.isNewline) where !line.allSatisfy(\.isWhitespace) {
            let dates = line.contains(where: \.isNumber) ? WrittenDate.all(in: line, thisYear: today.year) : []
            for (position, date) in dates.enumerated() {
                // A form has its labels on the line above, and a sentence may have been broken there.
                let isAlone = position == 0 && date.label.count < 4 && dates.count == 1
                let headings = above.replacing("\t", with: "  ").split(separator: "  ").filter {
                    !$0.allSatisfy(\.isWhitespace)
                }
                if position > 0, Self.joiners.contains(date.label), found[found.count - 1].role != .own {
                    found[found.count - 1].role = .other
                    found.append((date, .end))
                } else if dates.count > 1, headings.count == dates.count, date.label.isEmpty {
                    found.append((date, Role(label: String(headings[position]))))
                } else {
                    found.append((date, Role(label: isAlone ? "\(above.suffix(60)) \(date.label)" : date.label)))
                }
            }
            above = dates.isEmpty ? String(line) : ""
        }
        let proofs = found.compactMap(\.date.provesDayFirst)
        let isDayFirst =
            proofs.isEmpty
            ? Language(of: wording) != .english || text.contains { "£€₹".contains($0) }
                || wording.has(anyOf: Self.dayFirstPlaces) || Self.hasBritishPostcode(text)
            : proofs.count { $0 } * 2 >= proofs.count
        let dates = found.map {
            (date: isDayFirst ? $0.date.readings.dayFirst : $0.date.readings.monthFirst, role: $0.role)
        }
        let past = dates.filter { $0.date <= CalendarDate(year: today.year + 1, month: 1, day: 31) ?? today }
        // A statement is of its period's end. An identity card's unlabelled dates are a birth and an expiry.
        let order: [Role?] =
            type == .bank ? [.own, .end, .plain, nil] : type == .id ? [.own, .plain] : [.own, .plain, nil]
        written = order.lazy.compactMap { role in past.first { $0.role == role }?.date }.first
        guard type == .id || type == .contract else { return }
        end = dates.filter { $0.role == .end }.map(\.date).max()
        // Its columns are often read apart from their labels, and the expiry is the last of its dates.
        if type == .id, end != nil || dates.count >= 3 { end = dates.map(\.date).max() }
    }
}
