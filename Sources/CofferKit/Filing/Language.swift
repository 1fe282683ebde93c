/// The languages that filing knows.
enum Language: CaseIterable {
    case english, german, french, spanish

    /// By its commonest words, and those of forms and tills, which have few sentences. English if nothing tells.
    init(of wording: Wording) {
        let scores = Self.allCases.map {
            $0.commonWords.split(whereSeparator: \.isWhitespace).map { min(5, wording.count(of: $0)) }.reduce(0, +)
        }
        self = Self.allCases[scores.firstIndex(of: scores.max() ?? 0) ?? 0]
    }

    private var commonWords: String {
        switch self {
        case .english:
            "the and of to for your you is with this from thank amount due invoice tax cash change number dear"
        case .german:
            "der die das und fur von mit ist sie ihr ihre wir den zu bei vielen dank summe betrag datum rechnung mwst nr uhr"
        case .french: "le les du et pour votre vous est au aux dans sur merci montant facture tva ttc une par nous ht"
        case .spanish: "el los las del y para por con su una gracias importe fecha factura iva usted al cif nif calle"
        }
    }
}
