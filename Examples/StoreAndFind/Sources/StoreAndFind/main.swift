import CofferKit

// Makes a vault in the folder that is named, with the passphrase on standard input.
guard CommandLine.arguments.count == 2, let typed = readLine() else { fatalError("usage: StoreAndFind FOLDER") }
let vault = Vault(at: CommandLine.arguments[1])
let phrase = RecoveryPhrase.random()  // A real app has its user write these twelve words down.
let new = try vault.create(phrase: phrase, passphrase: Passphrase(typed))
_ = try new.addNote(NoteDraft(title: "Boiler", text: "The warranty runs until March 2031."))
_ = try new.addNote(NoteDraft(title: "Shopping", text: "Milk and stamps"))

// Later, or in another process:
let space = try vault.unlock(Passphrase(typed))
for hit in try space.search("warranty").hits {
    print("\(hit.item.title): \(try space.note(hit.item.id).text)")
}
