import CofferCrypto
import CofferReader
import CofferStore
import Glibc

/// The command that takes a picture after a wrong passphrase.
///
/// It must be known while the vault is locked, so the first space keeps a copy under the device secret. The copy is
/// bound to this machine and folder: a vault that someone else hands over runs nothing.
struct Camera {
    static let folder = "Failed tries"
    private static let largestPicture = 16 << 20

    let vault: Vault

    func file(under secret: DeviceSecret) throws -> LocalFile {
        LocalFile(
            "camera", under: secret.key.derived(for: Context("camera", id: try DeviceRecord.place(of: vault))),
            in: vault)
    }

    /// The caller holds the lock.
    func publish(_ command: String?, under secret: DeviceSecret) throws {
        let file = try file(under: secret)
        guard try file.read({ try $0.text() }).value != command else { return }
        guard let command else { return try vault.disk.remove(file.path) }
        try file.write(file.seal { $0.text(command) })
    }

    /// Drops what the command writes to its standard output within ten seconds.
    func takePicture(at time: Int, for recipient: AgeRecipient) throws {
        guard let command = try file(under: vault.deviceSecret()).read({ try $0.text() }).value else { return }
        let (output, nothing) = (try MemoryFile(), try Disk.real.openToUpdate(FilePath("/dev/null")))
        let stream = File(descriptor: dup(output.descriptor), path: FilePath("the picture"))
        let camera = try Subprocess(
            ["/bin/sh", "-c", command].map { FilePath($0) }, streams: (nothing, stream, nothing), inOwnGroup: true)
        _ = camera.wait(for: .seconds(10))
        camera.send(SIGKILL)
        let picture = try stream.read(min(stream.status().size, Self.largestPicture), at: 0)
        guard !picture.isEmpty else { return }
        let kind = MediaType(sniffing: Array(picture.prefix(MediaType.sniffLength))).name == "image/png" ? "png" : "jpg"
        let name = "Failed try \(Timestamp.text(time).prefix(19).replacing(":", with: ".")).\(kind)"
        try DropBox(vault: vault).drop(with: .init(name: name, folder: Self.folder), to: recipient, monitor: Monitor())
        {
            HeldFile(content: picture)
        }
    }
}
