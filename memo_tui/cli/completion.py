"""This command completes words in a shell. Each script hands them to `memo completion --complete`."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from memo_tui.cli.command import Command
from memo_tui.cli.commands import MODULES, load
from memo_tui.cli.context import Context
from memo_tui.cli.parser import UsageError, parser_for, split_command
from memo_tui.cli.review import DECISIONS
from memo_tui.model import Entry
from memo_tui.text.display import one_line

# Candidates are read line by line and never expanded, since they come from memory files.
_SCRIPTS = {
    "bash": r"""_memo() {
    local word rest
    COMPREPLY=()
    while IFS=$'\t' read -r word rest; do
        COMPREPLY+=("$word")
    done < <("${COMP_WORDS[0]}" completion --complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _memo memo memo-tui""",
    "zsh": r"""#compdef memo memo-tui
_memo() {
    local line
    local -a found
    for line in "${(@f)$("${words[1]}" completion --complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)}"; do
        [[ -n $line ]] && found+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}")
    done
    (( $#found )) && _describe memo found || _files
}
if [[ $funcstack[1] == _memo ]]; then _memo "$@"; else compdef _memo memo memo-tui; fi""",
    "fish": r"""function __memo_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] completion --complete -- $words[2..] "$current" 2>/dev/null
end
for program in memo memo-tui
    complete -c $program -f -a '(__memo_complete)'
    complete -c $program -l dir -x -a '(__fish_complete_directories)'
end""",
}
_MOST_IDS = 2000


def completion_arguments(parser: ArgumentParser) -> None:
    parser.usage = "memo completion {bash,zsh,fish}"
    parser.epilog = (
        "put one of these in your shell's start-up file:\n"
        '  eval "$(memo completion bash)"\n  eval "$(memo completion zsh)"\n  memo completion fish | source'
    )
    parser.add_argument("words", nargs="*", help=SUPPRESS)
    parser.add_argument("--complete", action="store_true", help=SUPPRESS)


def completion(context: Context, options: Namespace) -> int:
    if options.complete:
        *before, typed = options.words or [""]
        found = _candidates(context, before, typed)
        plain = (word for word in found if all(c.isalnum() or c in "-_.:" for c in word))
        context.print(*(f"{word}\t{one_line(found[word], 60)}" for word in plain if word.startswith(typed)))
        return 0
    if len(options.words) != 1 or options.words[0] not in _SCRIPTS:
        raise UsageError(f"name one shell: {', '.join(_SCRIPTS)}")
    script = _SCRIPTS[options.words[0]]
    context.show({"shell": options.words[0], "script": script}, [script])
    return 0


def _candidates(context: Context, before: list[str], typed: str) -> dict[str, str]:
    name, words = split_command(before)
    previous = before[-1] if before else ""
    workspace = context.workspace
    if previous == "--to":
        return {one.name: one.label for one in workspace.memories.audiences()} | {
            target.name: target.label for target in workspace.memories.targets()
        }
    if previous == "--status":
        return dict.fromkeys(
            ["all", *{entry.status for entry in workspace.catalog.entries(status="all")}], ""
        )
    if previous in ("--fix", "--dismiss"):
        return {finding.id: finding.message for finding in workspace.health.findings()}
    if previous == "--source":
        return {store.source: store.label for store in workspace.catalog.existing_stores()}
    if name is not None and name not in MODULES:
        return {}
    command = load(name)
    actions = parser_for(command)._actions  # argparse has no public way to list them
    if typed.startswith("-"):
        return {flag: a.help or "" for a in actions if a.help != SUPPRESS for flag in a.option_strings}
    if any(previous in action.option_strings and action.nargs != 0 for action in actions):
        return {}
    match command.completes:
        case "commands":
            return {other: load(other).summary for other in MODULES}
        case "decisions":
            decided = set(words) & set(DECISIONS)
            return _ids(workspace.catalog.waiting()) if decided else dict.fromkeys(DECISIONS, "")
        case "ids":
            return _ids(workspace.catalog.entries(limit=_MOST_IDS))
        case "events":
            return {event.id: event.message for event in workspace.history.events(30) if event.undoable}
        case "shells":
            return dict.fromkeys(_SCRIPTS, "")
        case "choices":
            return dict.fromkeys((c for a in actions if not a.option_strings for c in a.choices or ()), "")


def _ids(entries: list[Entry]) -> dict[str, str]:
    return {entry.short_id: entry.summary or entry.text for entry in entries}


COMMANDS = (
    Command(
        "completion",
        completion,
        "the completion script for your shell",
        "completion zsh",
        completion_arguments,
        completes="shells",
    ),
)
