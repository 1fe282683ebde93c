import CofferStore
import Glibc

/// The editors whose habits are known, and how to keep each from copying a text to disk whatever its settings say.
enum EditorKind {
    case vim, gvim, nano, emacs, micro
    /// It passes the file to a running program, which neither options nor the environment reach.
    case handingOff

    /// - Parameter program: A file's name, which may carry a variant or version: `vim.basic`, `emacs-29.1`.
    init?(program: String) {
        switch program.prefix(while: { $0 != "." && $0 != "-" }) {
        case "vim", "nvim", "vimx", "rvim": self = .vim
        case "gvim": self = .gvim
        case "nano": self = .nano
        case "emacs": self = .emacs
        case "micro": self = .micro
        case "code", "codium", "cursor", "zed", "zeditor", "subl", "sublime_text", "atom", "pulsar", "emacsclient",
            "nvr",
            "gedit", "gnome", "kate", "kwrite", "geany", "mousepad", "pluma", "xed", "idea", "xdg", "flatpak":
            self = .handingOff
        default: return nil
        }
    }

    /// Prepares the folder, and returns what goes before the file's name.
    func options(confiningTo folder: FilePath) throws -> [FilePath] {
        switch self {
        case .vim, .gvim:
            // `-f` keeps a graphical vim from returning at once, and means nothing to the others.
            let late = ["silent! \(Self.vimSettings)", "autocmd BufWritePre,VimLeavePre * silent! \(Self.vimSettings)"]
            return (["-f", "-n", "-i", "NONE"] + late.flatMap { ["-c", $0] }).map { FilePath($0) }
        case .nano:
            return [FilePath("--rcfile"), try Self.nanoSettings(in: folder), FilePath("--backupdir"), folder]
        case .emacs:
            return [FilePath("--eval"), FilePath(Self.emacsSettings)]
        case .micro:
            return [FilePath("-config-dir"), try Self.microSettings(in: folder), FilePath("-backupdir"), folder]
        case .handingOff:
            return []
        }
    }

    /// Set after the user's files are read, and again before anything is written, since a hook may have undone it. A
    /// dot is the folder of the file.
    private static let vimSettings =
        "set noswapfile nobackup nowritebackup noundofile directory=. backupdir=. undodir=. viminfo= viminfofile=NONE"

    /// The modes listed save what was killed, searched for or undone.
    private static let emacsSettings = """
        (progn
          (setq-default make-backup-files nil backup-inhibited t backup-directory-alist nil auto-save-default nil
                        auto-save-file-name-transforms nil auto-save-list-file-name nil undo-tree-auto-save-history nil)
          (dolist (mode '(savehist-mode desktop-save-mode undo-fu-session-global-mode global-undo-fu-session-mode))
            (when (and (boundp mode) (symbol-value mode)) (funcall mode -1))))
        """

    private static var home: FilePath? { Invocation.environment("HOME") }
    private static var configuration: FilePath? {
        Invocation.environment("XDG_CONFIG_HOME") ?? home.map { $0 / ".config" }
    }

    /// No option turns off what a nanorc turns on, so nano gets a copy of its files that ends by doing so.
    private static func nanoSettings(in folder: FilePath) throws -> FilePath {
        func read(_ path: FilePath?) -> [UInt8]? { path.flatMap { try? Disk.real.contents(of: $0, limit: 1 << 20) } }
        let own = read(home.map { $0 / ".nanorc" }) ?? read(configuration.map { $0 / "nano/nanorc" })
        let parts = [
            read(FilePath("/etc/nanorc")), own, Array("unset backup\nunset historylog\nunset positionlog\n".utf8),
        ]
        try Disk.real.create(folder / ".nanorc").write(Array(parts.compactMap { $0 }.joined(separator: [0x0A])))
        return folder / ".nanorc"
    }

    /// micro keeps backups, undo and history among its settings, so it gets a folder with links to all the rest.
    private static func microSettings(in folder: FilePath) throws -> FilePath {
        let copy = folder / ".micro"
        try Disk.real.makeFolder(copy)
        guard let own = (Invocation.environment("MICRO_CONFIG_HOME") ?? configuration.map { $0 / "micro" })?.resolved
        else { return copy }
        for name in try Disk.real.list(own) where !["backups", "buffers"].contains(name.description) {
            try systemCall("create", copy / name) {
                (own / name).withCString { target in (copy / name).withCString { symlink(target, $0) } }
            }
        }
        return copy
    }
}
