import CofferStore

extension Shared {
    /// Uses up what works only once, if it is still there and passes the test.
    func take<Held>(if fits: (Held) -> Bool) -> Bool where Value == Held? {
        update { held in
            guard held.map(fits) == true else { return false }
            held = nil
            return true
        }
    }
}
