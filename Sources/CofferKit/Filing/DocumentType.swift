/// The types that filing gives, each with the words that point to it in English, German, French and Spanish.
enum DocumentType: String, CaseIterable {
    case invoice, receipt, contract, bank, tax, medical, id, letter, other

    /// So many words from the start are where a document says what it is.
    private static let headLength = 60

    init(of text: Substring, _ wording: Wording) {
        // A long text has some of any type's words by chance.
        let threshold = wording.count > 600 ? 6 : 4
        let prices = text.split(whereSeparator: \.isNewline).count(where: Self.endsInPrice)
        let scores = Self.allCases.dropLast(2).map { type in
            let score = type.score(in: wording)
            if type == .id { return (type, score + (MachineZone(in: text) == nil ? 0 : 12)) }
            // A till's slip is short and full of prices, and its words are common ones elsewhere.
            return (type, type != .receipt ? score : wording.count > 300 ? score / 2 : score + (prices >= 3 ? 2 : 0))
        }
        let best = scores.first { $0.1 == scores.map(\.1).max() } ?? (.other, 0)
        let isLetter = wording.has(anyOf: Self.letter.names) && wording.has(anyOf: Self.letter.terms)
        // A letter that mentions a bill or a contract is still a letter.
        self = best.1 >= (isLetter ? 9 : threshold) ? best.0 : isLetter ? .letter : .other
    }

    /// What such a document calls itself. For a letter, its greetings.
    var names: [Cue] { Self.cues[self]?.names ?? [] }
    /// What it talks of. For a letter, its closings.
    private var terms: [Cue] { Self.cues[self]?.terms ?? [] }

    /// Two decimals, and then perhaps a currency or the letter of a tax rate.
    static func endsInPrice(_ line: some StringProtocol) -> Bool {
        let end = Array(line.suffix(12).reversed().drop { !$0.isNumber }.prefix(3))
        return end.count == 3 && end[1].isNumber && ".,".contains(end[2]) && line.suffix(5).contains(where: \.isNumber)
    }

    private func score(in wording: Wording) -> Int {
        let named = names.compactMap(wording.place).min()
        return (named.map { $0 < Self.headLength ? 4 : 2 } ?? 0) + terms.count { wording.place(of: $0) != nil }
    }

    private static let cues: [DocumentType: (names: [Cue], terms: [Cue])] = [
        .invoice: (
            """
            invoice, your bill, utility bill, electricity bill, gas bill, water bill, phone bill, energy bill, credit note,
            *rechnung, rechnungsnummer, rechnungsnr, gutschrift, facture, factura
            """,
            """
            invoice no, invoice number, invoice date, due date, amount due, balance due, total due, bill to, billed to, ship to,
            payment terms, remit*, purchase order, unit price, net 30, billing period, payable, pay by, due by, quantity, vat no,
            rechnungsdatum, rechnungsbetrag, nettobetrag, gesamtbetrag, umsatzsteuer, abschlag*, nachzahlung, rechnungsnummer, rechnungs nr, kundennummer, kunden nr, zahlbar, zahlungsziel,
            leistungsdatum, leistungszeitraum, lieferdatum, einzelpreis, gesamtpreis, uberweisen, bankverbindung, skonto, fallig*,
            facture n, numero de facture, date de facture, facturation, echeance, total ht, prix unitaire, net a payer,
            conditions de paiement, penalite*, escompte, numero client, designation,
            factura n, numero de factura, fecha de factura, vencimiento, base imponible, precio unitario, total factura,
            forma de pago, total a pagar, facturar a, periodo de facturacion
            """
        ),
        .receipt: (
            """
            receipt, kassenbon, kassenzettel, quittung, kundenbeleg, kaufbeleg, ticket de caisse, ticket client, recu, quittance,
            recibo, factura simplificada, ticket de compra
            """,
            """
            cash, change, change due, cashier, subtotal, sub total, total, tender*, visa, mastercard, amex, debit, approved, auth,
            thank you, thanks, come again, shopping, store, server, table, guest*, tip, gratuity, register, items sold, customer copy,
            order, check, tax, sale, associate, clerk, operator, served by, terminal, contactless, amount paid, received with thanks,
            summe, bar, gegeben, ruckgeld, zuruck, kasse, bon, beleg*, ec karte, girocard, kartenzahlung, einkauf, besuch, bedient*,
            tse, vielen dank, danke, filiale, mwst, brutto, netto,
            caisse, especes, rendu, monnaie, cb, carte bancaire, merci, visite, a bientot, ticket, articles, couverts, serveur, ttc,
            efectivo, cambio, tarjeta, entregado, gracias, visita, compra, caja, cajero, mesa, iva incluido, atendi*
            """
        ),
        .contract: (
            """
            agreement, contract, lease, terms of employment, insurance policy, *vertrag, *vereinbarung, versicherungsschein,
            contrat, bail, convention, avenant, conditions generales, contrato, convenio, acuerdo, poliza
            """,
            """
            parties, hereby, hereinafter, whereas, shall, landlord, tenant, lessor, lessee, employer, termination, terminate, clause,
            governing law, in witness, this agreement, this contract, notice period, liability, obligations, premises, agrees,
            zwischen, vertragsparteien, parteien, nachfolgend, vermieter*, mieter*, arbeitgeber*, kundigung*, vertragsdauer, laufzeit,
            salvatorische, schriftform, verpflichtet, gerichtsstand, mietverhaltnis*, arbeitsverhaltnis*, kaution,
            soussign*, ci apres, bailleur, locataire*, preneur, employeur, resili*, preavis, present contrat, present bail, convenu,
            s engage, loyer*, lu et approuve, exemplaires, depot de garantie, locaux, logement,
            reunidos, clausula*, arrendador*, arrendatari*, en adelante, partes, rescision, preaviso, presente contrato, exponen,
            estipulaciones, se obliga, fianza, duracion
            """
        ),
        .bank: (
            """
            bank statement, account statement, statement of account, card statement, statement period, current account, checking account,
            savings account, kontoauszug, kreditkartenabrechnung, depotauszug, releve de compte*, releve bancaire, releve d identite bancaire,
            extrait de compte, extracto, estado de cuenta
            """,
            """
            opening balance, closing balance, beginning balance, ending balance, previous balance, new balance, brought forward,
            carried forward, balance, withdrawal*, deposits, paid in, paid out, money in, money out, sort code, overdraft, direct debit,
            standing order, atm, transactions, credit limit, minimum payment, bank, interest,
            kontostand, alter kontostand, neuer kontostand, saldo, buchungstag, wertstellung, valuta, lastschrift, dauerauftrag, haben,
            girokonto, sparkasse, dispo*, solde, ancien solde, nouveau solde, virement, prelevement, retrait, operations, valeur, banque,
            saldo inicial, saldo anterior, saldo final, movimientos, transferencia, fecha valor, titular, banco, reintegro, abono
            """
        ),
        .tax: (
            """
            tax return, tax statement, tax assessment, notice of assessment, tax calculation, tax bill, w 2, form 1040, form 1099, p60, p45,
            self assessment, *steuerbescheid, *steuererklarung, *steuerbescheinigung, bescheid fur, avis d impot, avis d imposition,
            declaration des revenus, declaration de revenus, taxe fonciere, taxe d habitation, declaracion de la renta, modelo 100,
            modelo 303, impuesto sobre, certificado de retenciones
            """,
            """
            internal revenue, irs, hmrc, hm revenue, income tax, taxable, taxpayer, tax year, withheld, withholding, wages, treasury,
            social security, medicare, filing status, employer identification, deductions, tax code, allowance, council tax, property tax,
            finanzamt, einkommensteuer, lohnsteuer, kirchensteuer, solidaritatszuschlag, identifikationsnummer, versteuernde*, einkunfte,
            werbungskosten, festsetzung, festgesetzt, veranlagung*, sonderausgaben, einspruch,
            finances publiques, impot*, numero fiscal, revenu fiscal, imposable, foyer fiscal, a la source, contribuable, declarant,
            agencia tributaria, irpf, hacienda, contribuyente, ejercicio, cuota, retenciones, base liquidable, rendimientos, declarante
            """
        ),
        .medical: (
            """
            medical report, medical record, medical certificate, discharge summary, discharge letter, prescription, lab result*, lab report,
            laboratory report, pathology, radiology, vaccination, immunization, referral, progress note, clinical, arztbrief, *befund,
            befundbericht, entlassungsbericht, arbeitsunfahigkeit*, impfpass, attest, ordonnance, certificat medical,
            compte rendu d hospitalisation, compte rendu operatoire, resultats d analyses, informe medico, informe de alta, informe clinico,
            receta medica, historia clinica, analitica
            """,
            """
            patient*, diagnos*, physician, doctor, hospital*, clinic, symptom*, treatment, medication*, mg, dose, dosage, blood, allerg*,
            examination, therap*, medical, surgery, chronic, acute, pain, disease, reference range, hemoglobin*, haemoglobin, glucose, cholesterol,
            dr med, arzt*, praxis, klinik*, anamnese, behandlung, medika*, untersuchung, blut*, krankenkasse, beschwerden, tablette*,
            medecin, docteur, hopital, clinique, traitement, posologie, comprime*, antecedent*, examen, sang*, douleur*,
            paciente, medico, tratamiento, dosis, comprimido*, exploracion, sintoma*, sangre, dolor
            """
        ),
        .id: (
            """
            passport, identity card, identification card, id card, driving licence, driver license, driver s license, drivers license,
            residence permit, birth certificate, reisepass, personalausweis, fuhrerschein, aufenthaltstitel, geburtsurkunde, passeport,
            carte nationale d identite, carte d identite, permis de conduire, titre de sejour, acte de naissance, pasaporte,
            documento nacional de identidad, permiso de conduc*, permiso de residencia, licencia de conducir
            """,
            """
            surname, given name*, nationality, place of birth, date of expiry, date of issue, authority, sex, height, eyes, dob, exp, holder*,
            vornamen, staatsangehorigkeit, geburtsort, gultig bis, behorde, augenfarbe, bundesrepublik,
            prenoms, nationalite, lieu de naissance, date d expiration, delivrance, delivre*, sexe, taille, republique francaise,
            apellidos, nacionalidad, lugar de nacimiento, validez, valido hasta, caducidad, expedicion, sexo, reino de espana
            """
        ),
        .letter: (
            """
            dear, to whom it may concern, sehr geehrte*, liebe, lieber, guten tag, madame, monsieur, cher, chere, estimad*, querid*,
            muy senor*, apreciad*, distinguid*
            """,
            """
            sincerely, yours faithfully, yours truly, regards, best wishes, with love, respectfully, freundlichen grussen, grusse, gruss,
            hochachtungsvoll, salutations, cordialement, sentiments, bien a vous, amities, amicalement, atentamente, saludo*, cordialmente, abrazo
            """
        ),
    ].mapValues { (Cue.list($0), Cue.list($1)) }
}
