/// Completion scripts, made from the table of commands.
enum Completions {
    static let scripts: [String: @Sendable () -> String] = ["bash": bash, "zsh": zsh, "fish": fish]

    private static var firstWords: [(word: String, summary: String)] {
        var seen: Set<String> = []
        return Command.all.filter { seen.insert($0.words[0]).inserted }.map { ($0.words[0], $0.summary) }
    }

    private static var groups: [(word: String, commands: [Command])] {
        firstWords.map { word, _ in (word, Command.all.filter { $0.words.count > 1 && $0.words[0] == word }) }
            .filter { !$0.commands.isEmpty }
    }

    private static var valueOptions: [String] {
        Set((Command.all.flatMap(\.options) + Option.global).filter { $0.value != nil }.flatMap(\.spellings)).sorted()
    }

    /// A shell function, the same for bash and zsh. From the words before the cursor and the one at it, it sets
    /// `offer` to the words that may come next, or to `FILES`.
    private static var chooser: String {
        func offer(_ completion: Option.Completion) -> String {
            switch completion {
            case .nothing: "offer=''"
            case .files: "offer=FILES"
            case .words(let words): "offer='\(words.joined(separator: " "))'"
            }
        }
        func branch(_ name: String, options: [Option], operand: Option.Completion) -> String {
            let all = options + Option.global
            let values = all.filter { $0.value != nil }.flatMap { option in
                option.spellings.map { "\($0):*) \(offer(option.completion)) ;;" }
            }
            let flags = "*:-*) \(offer(.words(all.flatMap(\.spellings)))) ;;"
            return
                "        '\(name)') case \"$previous:$current\" in \((values + [flags]).joined(separator: " ")) *) \(offer(operand)) ;; esac ;;"
        }
        let branches =
            [branch("", options: [], operand: .words(firstWords.map(\.word)))]
            + groups.map { group in
                let own = Command.all.first { $0.name == group.word }?.options ?? []
                return branch(group.word, options: own, operand: .words(group.commands.map { $0.words[1] }))
            }
            + Command.all.filter { !groups.map(\.word).contains($0.name) }.map {
                branch($0.name, options: $0.options, operand: $0.completion)
            }
        return """
            _coffer_offer() {
                local current="$1" previous='' name='' word
                shift
                for word in "$@"; do
                    case "$previous" in \(valueOptions.joined(separator: "|"))) previous=value; continue ;; esac
                    previous="$word"
                    case "$name:$word" in
                        *:-*) ;;
                        :*) name="$word" ;;
                        \(groups.map { "\($0.word):*" }.joined(separator: "|"))) name="$name $word" ;;
                    esac
                done
                case "$name" in
            \(branches.joined(separator: "\n"))
                esac
            }
            """
    }

    private static func bash() -> String {
        """
        \(chooser)
        _coffer() {
            local offer='' current="${COMP_WORDS[COMP_CWORD]}"
            _coffer_offer "$current" "${COMP_WORDS[@]:1:COMP_CWORD-1}"
            if [ "$offer" = FILES ]; then
                compopt -o filenames -o default 2>/dev/null
                COMPREPLY=()
            else
                mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$current")
            fi
        }
        complete -F _coffer coffer
        """
    }

    private static func zsh() -> String {
        """
        #compdef coffer
        \(chooser)
        _coffer() {
            local offer=''
            _coffer_offer "${words[CURRENT]}" "${(@)words[2,CURRENT-1]}"
            if [[ "$offer" = FILES ]]; then _files; else compadd -- ${=offer}; fi
        }
        if [[ "${funcstack[1]}" = _coffer ]]; then _coffer "$@"; else compdef _coffer coffer; fi
        """
    }

    private static func fish() -> String {
        func quoted(_ text: String) -> String { "'\(text.replacing("\\", with: "\\\\").replacing("'", with: "\\'"))'" }
        func arguments(_ completion: Option.Completion) -> String {
            switch completion {
            case .nothing: "-f"
            case .files: "-F"
            case .words(let words): "-f -a \(quoted(words.joined(separator: " ")))"
            }
        }
        func line(_ option: Option) -> String {
            (option.letter.map { "-s \($0) " } ?? "")
                + "-l \(option.name)\(option.value == nil ? "" : " -r \(arguments(option.completion))") -d \(quoted(option.help))"
        }
        func at(_ name: String) -> String { "-n \(quoted("__coffer_at \"\(name)\""))" }
        var lines =
            ["-f"] + Option.global.map(line) + firstWords.map { "\(at("")) -a \($0.word) -d \(quoted($0.summary))" }
        for command in Command.all {
            if command.words.count > 1 {
                lines.append("\(at(command.words[0])) -a \(command.words[1]) -d \(quoted(command.summary))")
            }
            lines += ([arguments(command.completion)] + command.options.map(line)).map { "\(at(command.name)) \($0)" }
        }
        return """
            function __coffer_at
                set -l name
                set -l previous
                for word in (commandline -opc)[2..]
                    if not contains -- "$previous" \(valueOptions.joined(separator: " ")); and not string match -q -- '-*' $word
                        if test -z "$name"; or contains -- "$name" \(groups.map(\.word).joined(separator: " "))
                            set -a name $word
                        end
                    end
                    set previous $word
                end
                test "$name" = "$argv[1]"
            end
            \(lines.map { "complete -c coffer \($0)" }.joined(separator: "\n"))
            """
    }
}
