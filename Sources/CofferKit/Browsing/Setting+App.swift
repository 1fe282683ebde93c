extension Setting {
    static let cover = Setting(
        name: "app.cover", summary: "Whether the app is covered while its window is not in use: on or off",
        standard: "off",
        spell: onOrOff)

    static let theme = Setting(
        name: "app.theme", summary: "The app's colours: system, light or dark", standard: "system",
        spell: { ["system", "light", "dark"].contains($0.lowercased()) ? $0.lowercased() : nil })
}
