/// The words of a text that say what it is about, in the languages that filing knows. It does no I/O.
enum Terms {
    /// Folded, without those that any text has.
    static func of(_ text: String) -> [[UInt8]] { Tokenizer.words(in: text).filter { !isCommon($0) } }

    static func isCommon(_ word: [UInt8]) -> Bool { common.contains(word) }

    /// The start that a word shares with its other forms. It is always a prefix, so the index can look for it.
    static func stem(_ word: [UInt8]) -> [UInt8] {
        guard !word.contains(where: { (0x30...0x39).contains($0) }) else { return word }
        var stem = word[...]
        if let ending = endings.first(where: {
            word.count - $0.count >= 3 && word.reversed().starts(with: $0.reversed())
        }) {
            stem = stem.dropLast(ending.count)
        }
        if stem.count > 3, stem.last == stem.dropLast().last, stem.last ?? 0x80 < 0x80 { stem = stem.dropLast() }
        return stem.allSatisfy { $0 < 0x80 } ? Array(stem.prefix(7)) : Array(stem)
    }

    /// The stems of the words that paperwork uses for what a person calls by this one.
    static func kin(of stem: [UInt8]) -> Set<[UInt8]> {
        families.filter { $0.contains(stem) }.reduce(into: Set()) { $0.formUnion($1) }.subtracting([stem])
    }

    private static let endings = "ations ation ments ment ings ing ies ied ers ed er es en al ic ly s e y".split(
        separator: " "
    )
    .map { Array($0.utf8) }

    private static let common = Set(
        Tokenizer.words(
            in: """
                a about after again all also am an and any are as at be been before being but by can could d did do does doing
                for from get got had has have he her here him his how i if in into is it its just ll m many may me might much
                must my no not of on or our re s shall she should so some still t than that the their them then there these they
                this those to us ve was we were what when where which who whom whose why will with would you your
                aber als auch auf aus bei bis das dass dem den der des die ein eine einem einen einer es für hat ich ihr ihre im ist
                mein meine meinem meinen meiner mit muss nach nicht oder sich sie sind und viel vom von wann welche wer wie wir wird
                wo zu zum zur au aux avec ce combien dans de du en est et il je l la le les ma mes mon nous ou par pour qu quand
                que quel quelle qui sur un une vos votre vous al como con cual cuando cuanto del el las los mi para por se su una y
                """))

    private static let families: [Set<[UInt8]>] = """
        lease tenancy rental rent tenant mietvertrag miete bail loyer alquiler
        end expire expiry expiration until terminate termination valid ablauf endet gültig fin échéance vence
        start begin commence commencement effective beginn début
        cost price fee charge amount total premium pay paid payable payment owe due balance betrag montant importe
        bill invoice statement rechnung facture factura
        cancel terminate termination notice quit resign leave kündigung résiliation
        salary wage earn earnings pay gross income remuneration gehalt salaire
        holiday vacation leave urlaub congé
        job work employment employer employee
        car vehicle motor fahrzeug kfz voiture véhicule
        house home property premises dwelling flat apartment wohnung logement
        doctor physician gp clinic practice surgery arzt médecin
        medicine medication drug tablet pill prescription dose
        vaccine vaccination jab shot booster immunisation immunization
        dentist dental tooth teeth
        eye glasses spectacles optician lens
        pet dog cat animal vet veterinary
        warranty guarantee garantie
        excess deductible selbstbeteiligung franchise
        insurance policy cover insured versicherung assurance seguro
        phone telephone call mobile tel helpline contact
        internet broadband fibre fiber wifi
        electricity power energy kwh strom électricité
        heating boiler heater
        buy bought purchase order
        fix repair service maintenance
        refund repayment repay reimburse overpaid credit
        loan mortgage borrow lender
        pension retirement retire
        deposit bond kaution caution
        fine penalty late overdue
        flight fly depart departure plane
        child kid son daughter pupil school
        steal stolen theft burglary
        allow permit permitted consent permission
        deadline due latest
        number reference no
        rise increase raise
        """.split(separator: "\n").map { Set(of(String($0)).map(stem)) }
}
