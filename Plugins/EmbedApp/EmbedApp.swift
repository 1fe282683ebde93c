import Foundation
import PackagePlugin

/// Compiles the web app's files into the program, as static strings.
@main
struct EmbedApp: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let folder = target.directoryURL.appending(path: "App")
        let names = try FileManager.default.subpathsOfDirectory(atPath: folder.path).sorted().filter { name in
            ["html", "js", "css", "svg"].contains(URL(filePath: name).pathExtension)
        }
        let script = context.package.directoryURL.appending(path: "scripts/embed-app.sh")
        let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
        return [
            .buildCommand(
                displayName: "Embedding the web app", executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, folder.path, output.path] + names,
                inputFiles: [script] + names.map { folder.appending(path: $0) }, outputFiles: [output])
        ]
    }
}
