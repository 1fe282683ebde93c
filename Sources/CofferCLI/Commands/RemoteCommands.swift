import CofferJSON
import CofferKit
import CofferRemotes
import CofferStore

extension Option {
    static let credentialsFile = Option(
        "credentials-file", "FILE", "Take the store's keys or password from a file", completion: .files)
    static let from = Option(
        "from", "LOCATION", "A folder, s3:// or https:// address that holds the space", completion: .files)
    static let sizeCap = Option("size-cap", "SIZE", "Keep only this much content here, such as 20GB")
    fileprivate static let asBackup = Option(
        "backup", flag: "Only ever add to it, and leave a checkpoint after each sync")
    fileprivate static let inviteFile = Option(
        "invite-file", "FILE", "Make an account on a relay, with the invite in a file", completion: .files)
    fileprivate static let erase = Option("erase", flag: "Also delete this space's objects there")
}

/// Where a space is kept beside this device.
extension Command {
    static let remoteAdd = Command(
        name: "remote add", operands: "NAME LOCATION",
        summary: "Add a folder, bucket, WebDAV server, relay or device to sync with",
        details:
            "The remote sees only sealed objects. Its location and credentials are sealed, and stay on this device.",
        options: [.asBackup, .credentialsFile, .inviteFile], completion: .files,
        examples: [
            "coffer remote add dropbox ~/Dropbox/Coffer", "coffer remote add usb /media/usb/coffer --backup",
            "coffer remote add bucket s3://my-bucket/coffer --credentials-file keys.txt",
            "coffer remote add cloud https://cloud.example/remote.php/dav/files/me/Coffer --credentials-file login.txt",
            "coffer remote add relay https://relay.example --invite-file invite.txt",
            "coffer remote add desktop peer://desktop.local",
        ]
    ) { call in
        let (name, source) = (call.arguments.words[0], try call.remote(at: call.arguments.words[1]))
        // An invite is ASCII, so without its zero bytes and its mark a file in UTF-16 reads the same.
        let invite = try call.arguments.path(.inviteFile).map(Invocation.secret)?.filter { (1..<128).contains($0) }
        let space = try call.space()
        try space.addRemote(
            name, location: source.location, credentials: source.credentials, isBackup: call.arguments.has(.asBackup),
            invite: invite.map { String(decoding: $0, as: UTF8.self) })
        call.console.say(
            "Added \(name). Next: `coffer sync`. `coffer recovery show` prints a recovery sheet that lists it.")
        return try call.printRemotes(of: space)
    }

    static let remoteList = Command(
        name: "remote ls", summary: "List this device's remotes", examples: ["coffer remote ls"]
    ) {
        try $0.printRemotes(of: $0.space())
    }

    static let remoteLogin = Command(
        name: "remote login", operands: "NAME", summary: "Replace a remote's credentials", options: [.credentialsFile],
        examples: ["coffer remote login bucket --credentials-file new-keys.txt"]
    ) { call in
        guard call.arguments.has(.credentialsFile) else {
            throw call.arguments.misuse("give the new ones with --credentials-file")
        }
        let (credentials, space) = (try call.credentials(), try call.space())
        try space.setCredentials(credentials, ofRemote: call.arguments.words[0])
        return try call.printRemotes(of: space)
    }

    static let remoteRemove = Command(
        name: "remote rm", operands: "NAME", summary: "Stop syncing with a remote",
        details: "With --erase, this device first fetches what only the remote has, and verifies its own copy.",
        options: [.erase], examples: ["coffer remote rm dropbox", "coffer remote rm dropbox --erase"]
    ) { call in
        let (name, erases, space) = (call.arguments.words[0], call.arguments.has(.erase), try call.space())
        if erases {
            try call.confirm(
                "Delete all of this space at \(space.remote(named: name).location), also for other devices?")
        }
        let count = try call.monitored { try space.removeRemote(name, erasing: erases, monitor: $0) }
        call.console.say(
            erases
                ? "Removed \(name), and deleted \(counted(count, "object")) there."
                : "Removed \(name). Its files are as they were.")
        return try call.printRemotes(of: space)
    }

    static let backup = Command(
        name: "backup", operands: "FILE", summary: "Write the whole space as one sealed file",
        details: "`coffer recover --from FILE` opens it with the twelve words. No file is replaced.",
        completion: .files,
        examples: ["coffer backup /media/usb/coffer-2024-07.backup"]
    ) { call in
        let (space, file) = (try call.space(), call.arguments.operands[0])
        let size = try call.monitored { try space.backUp(to: file, monitor: $0) }
        call.output(["file": JSON(file.description), "size": JSON(size)]) {
            call.console.say("Wrote \(file), \(byteCount(size)).")
        }
        try space.requireComplete()
        return try space.status().awaited == 0 ? .done : .partly
    }

    static let folderPin = pinning("pin", "Keep a folder's originals here, whatever the size cap", true)
    static let folderUnpin = pinning("unpin", "Let the size cap apply to a folder again", false)

    private static func pinning(_ verb: String, _ summary: String, _ isPinned: Bool) -> Command {
        Command(
            name: "folder \(verb)", operands: "FOLDER", summary: summary, examples: ["coffer folder \(verb) Travel"]
        ) { call in
            let space = try call.space()
            try space.pin(folder: call.arguments.words[0], isPinned)
            let pinned = try space.syncStatus().pinnedFolders
            call.output(JSON(pinned)) { call.console.printTable(pinned.map { [$0] }, heading: ["PINNED"]) }
            call.console.say("The next sync acts on it.")
            return .done
        }
    }
}

extension Invocation {
    /// A location as it is stored: an address as given, or a path from the root.
    func remote(at location: String) throws -> Remote {
        var text = location.hasPrefix("file://") ? String(location.dropFirst(7)) : location
        guard !text.isEmpty else { throw arguments.misuse("LOCATION is empty") }
        if !text.contains("://") {
            let path = text.hasPrefix("/") ? FilePath(text) : (FilePath(".").resolved ?? FilePath("/")) / text
            text = (path.resolved ?? path.parent.resolved.map { $0 / path.lastComponent } ?? path).description
        }
        return Remote(name: "origin", location: text, credentials: try credentials())
    }

    func credentials() throws -> [String: String] {
        try arguments.path(.credentialsFile).map { try WebStores.credentials(parsing: Self.secret(in: $0)) } ?? [:]
    }

    fileprivate func printRemotes(of space: Space) throws -> Exit {
        let remotes = try space.syncStatus().remotes
        output(JSON(remotes) { JSON($0) }) {
            console.printTable(
                remotes.map { [$0.name, $0.location, $0.summary] }, heading: ["REMOTE", "LOCATION", "STATE"])
        }
        return .done
    }
}
