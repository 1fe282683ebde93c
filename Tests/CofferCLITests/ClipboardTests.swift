import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferCLI

/// The real xclip under Xvfb, and the real wl-copy under sway. Each test has a display of its own.
struct ClipboardTests {
    enum Desktop: CaseIterable {
        case x11, wayland

        /// Starts the display, ends it with the script, and defines `paste` and `put`.
        var setUp: String {
            switch self {
            case .x11:
                """
                Xvfb -displayfd 3 -nolisten tcp -noreset 3> display 2> server.log & server=$!
                trap 'coffer lock 2> /dev/null; kill $server' EXIT
                soon test -s display
                export DISPLAY=:$(cat display)
                paste() { xclip -selection clipboard -out 2> /dev/null || true; }
                put() { printf %s "$1" | xclip -selection clipboard > /dev/null 2>&1; soon holds "$1"; }
                """
            case .wayland:
                // sway does not run as root. Its socket is in /tmp, which wl-copy may be given another of.
                """
                sockets=$(mktemp -d /tmp/coffer-test-XXXXXX) user=
                [ $UID != 0 ] || { chown nobody $sockets; user='setpriv --reuid nobody --regid nogroup --clear-groups'; }
                echo 'xwayland disable' > $sockets/config
                XDG_RUNTIME_DIR=$sockets WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 \
                    $user sway -c $sockets/config 2> server.log & server=$!
                trap 'coffer lock 2> /dev/null; kill $server; wait $server || true; rm -r $sockets' EXIT
                export WAYLAND_DISPLAY=$sockets/wayland-1
                soon test -S $WAYLAND_DISPLAY
                chmod a+rx $sockets && chmod a+w $WAYLAND_DISPLAY
                paste() { wl-paste --no-newline 2> /dev/null || true; }
                put() { wl-copy "$1" > /dev/null 2>&1; soon holds "$1"; }
                """
            }
        }
    }

    /// `copy` reads its streams to their end, so it returns only if nothing that stays behind holds them.
    private func run(on desktop: Desktop, _ script: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        let preamble = """
            set -eE
            trap 'echo "failed: $BASH_COMMAND" >&2' ERR
            coffer init \(Shell.cheap) --passphrase-file pass > phrase 2>&1
            secret="Zoë $RANDOM$RANDOM$RANDOM"
            soon() { for try in $(seq 300); do "$@" && return; sleep 0.1; done; echo "never: $*" >&2; false; }
            holds() { [ "$(paste)" = "$1" ]; }
            copy() { printf %s "$secret" | DesktopProbe copy vault 2>&1 | timeout 30 cat >&2; }
            gone() { ! compgen -G 'run/coffer/p*' > /dev/null; }
            """
        try Shell(bare: true).run("\(preamble)\n\(desktop.setUp)\n\(script)", sourceLocation: sourceLocation)
    }

    @Test(arguments: Desktop.allCases) func aSecretIsClearedWhenItsTimeIsUp(desktop: Desktop) throws {
        try run(on: desktop, #"COFFER_CLIPBOARD_SECONDS=5 copy; holds "$secret"; soon holds ''; soon gone"#)
    }

    @Test(arguments: Desktop.allCases) func lockClearsItWithoutAnAgentAndFromAnyEnvironment(desktop: Desktop) throws {
        try run(
            on: desktop,
            """
            copy; holds "$secret"
            env -u XDG_RUNTIME_DIR -u DISPLAY -u WAYLAND_DISPLAY coffer lock 2> said
            holds ''; gone; [ "$(cat said)" = 'It was locked already.' ]
            """)
    }

    @Test(arguments: Desktop.allCases) func whatWasCopiedSinceIsLeftAlone(desktop: Desktop) throws {
        try run(on: desktop, "copy; put other; coffer lock; gone; holds other")
    }

    @Test(arguments: Desktop.allCases) func itIsClearedAfterAClipboardManagerTookItOver(desktop: Desktop) throws {
        try run(on: desktop, #"copy; put "$secret"; sleep 0.5; coffer lock; soon holds ''"#)
    }

    @Test(arguments: Desktop.allCases) func itIsInNoFileArgumentOrEnvironment(desktop: Desktop) throws {
        try run(
            on: desktop,
            """
            copy; holds "$secret"
            places=(. /proc/[0-9]*/cmdline /proc/[0-9]*/environ)
            [ "$(stat -f -c %T /tmp)" = tmpfs ] || places+=(/tmp/wl-copy-buffer-*)
            found=$(grep -rlsaF -D skip -f <(echo "$secret") "${places[@]}" || true)
            [ -z "$found" ]
            """)
    }

    @Test func anAgentThatLocksItselfClearsIt() throws {
        try run(
            on: .x11,
            """
            copy; coffer unlock --passphrase-file pass; coffer unlock --passphrase-file pass; holds "$secret"
            coffer unlock --passphrase-file pass --idle 1s; soon holds ''
            """)
    }

    @Test func copyingAgainStartsTheTimeAfresh() throws {
        try run(on: .x11, #"COFFER_CLIPBOARD_SECONDS=3 copy; copy; sleep 4; holds "$secret""#)
    }

    @Test func anEntryIsMarkedWhereWlCopyCanMarkIt() throws {
        // Debian 12's wl-copy is older than the option, so this adds it.
        try run(
            on: .wayland,
            """
            mkdir bin
            cat > bin/wl-copy <<'END'
            #!/bin/bash
            [ "$1" != --help ] || { printf '\\t    --sensitive\\t\\tHint that the content is sensitive.\\n'; exit; }
            [ "${@: -1}" = --sensitive ] || [ "$1" = --clear ] || exit 1
            exec /usr/bin/wl-copy "${@:1:2}"
            END
            chmod +x bin/wl-copy; copy; holds "$secret"
            """)
    }

    @Test func withoutAToolOrADisplayNothingIsCopied() throws {
        let shell = try Shell(bare: true)
        let copy = "\(Programs.folder)/DesktopProbe copy . <<< secret"
        try shell.run(copy, exits: 1, saying: "neither WAYLAND_DISPLAY nor DISPLAY is set")
        try shell.run("PATH=$PWD DISPLAY=$PWD/none \(copy)", exits: 1, saying: "xclip is not installed")
        try shell.run("PATH=$PWD WAYLAND_DISPLAY=none \(copy)", exits: 1, saying: "Install wl-clipboard")
        try shell.run("DISPLAY=none \(copy)", exits: 1, saying: "xclip could not reach the clipboard")
        try shell.run("WAYLAND_DISPLAY=none \(copy)", exits: 1, saying: "wl-copy could not reach the clipboard")
        #expect(try shell.run("ls run/coffer").text.isEmpty)
    }

    @Test(.enabled(if: !MemoryFolder.isInMemory(FilePath("/tmp")), "/tmp is in memory here"))
    func wlCopyIsNotUsedWhereItWouldWriteToDisk() throws {
        try run(
            on: .x11,
            """
            mkdir bin; ln -s /bin/false bin/unshare; export WAYLAND_DISPLAY=none
            DISPLAY= DesktopProbe copy vault <<< secret 2> said || true
            grep -q 'would write the secret to /tmp' said
            copy; holds "$secret"
            """)
    }
}
