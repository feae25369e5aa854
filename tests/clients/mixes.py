"""Layouts that mix many rules of loading, since a turn of a real agent is slow."""

import json
from functools import partial

from tests.clients.home import MAIN_FILES, item, sized
from tests.clients.random_mix import random_mix
from tests.clients.scenes import SCENES, scene

SCENES |= {f"random-{seed}": partial(random_mix, seed=seed) for seed in range(1, 18)}
BOTH = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
IMPORT_FORMS = {
    "heading": "## See @{}",
    "quote": "> @{}",
    "tight-quote": ">@{}",
    "table": "| a | b |\n|---|---|\n| @{} | x |",
    "italic": "*@{}*",
    "underscore": "_@{}_",
    "strike": "~~@{}~~",
    "bold-sentence": "**Read @{}** now",
    "link-text": "[@{}](x)",
    "square": "See [@{}] now",
    "quoted": 'See "@{}" now',
    "colon": "See @{}: it helps",
    "semicolon": "See @{}; it helps",
    "question": "Seen @{}?",
    "bang": "See @{}!",
    "dots": "See @{}...",
    "closing": "(see @{})",
    "closing-stop": "(see @{}).",
    "glued": "see:@{}",
    "mail": "me@{}",
    "after-code": "`x`@{}",
    "tight-span": "`@{}`",
    "double-span": "`` a ` @{} ``",
    "nested-item": "- a\n    - @{}",
    "item-paragraph": "- a\n\n    @{}",
    "item-span": "- Type `see @{} now` here",
    "item-comment": "- Words <!-- @{} --> more",
    "item-fence": "- a\n  ```\n  @{}\n  ```",
    "lazy": "Words\n    @{}",
    "html": "<div>\n@{}\n</div>",
    "html-spaced": "<details>\n\n@{}\n\n</details>",
    "inline-comment": "Words <!-- @{} --> more",
    "after-comment": "<!-- note --> @{}",
    "long-comment": "<!--\n\n@{}\n\n-->",
    "long-fence": "````\n```\n@{}\n```\n````",
    "escaped": "\\@{}",
    "tab": "See\t@{}",
    "lone-tick": "A ` tick\n\n@{}\n\nand ` another",
    "open-fence": "```\n@{}",
}


@scene
def import_forms(home):
    odd = ("plain", "data.json", "code.py", "image.png", "UPPER.MD", "odd.xyz", "1st.md", "_u.md", "潮.md")
    for name, tag in (("CLAUDE.md", "c"), ("GEMINI.md", "g")):
        lines = [f"@{tag}/{file}" for file in odd] + [f"@{start}{tag}.md" for start in "1_潮"]
        lines += [f"@{tag}/a\\ b.md", f"@{home.repo}/{tag}/absolute.md"]
        lines += [form.format(f"{tag}/{kind}.md") for kind, form in IMPORT_FORMS.items()]
        home.mark(
            f"repo/{name}", head=f"---\nsee: x @{tag}/front.md\n---\n", tail="\n" + "\n\nx\n\n".join(lines)
        )
        home.mark(*(f"repo/{tag}/{kind}.md" for kind in (*IMPORT_FORMS, "front", "absolute")))
        home.mark(*(f"repo/{tag}/{file}" for file in odd), *(f"repo/{start}{tag}.md" for start in "1_潮"))
        home.write(f"repo/{tag}/a b.md", item(f"{tag}/space"))


@scene
def rule_forms(home):
    heads = {
        "all": '{}: "**"',
        "all-list": '{}:\n  - "**"',
        "all-files": '{}: "**/*"',
        "star": '{}: "*"',
        "all-and-narrow": '{}: "**, src/*.py"',
        "empty": '{}: ""',
        "empty-list": "{}: []",
        "null": "{}:",
        "unquoted": "{}: **/*.py",
        "narrow": "{}: src/**",
        "other-key": "globs: src/**",
        "described": "description: About tests",
        "crossed-paths": "paths: src/**",
        "crossed-apply": "applyTo: src/**",
        "excluded": "excludeAgent: coding-agent",
    }
    for folder, key, end in (
        ("repo/.claude/rules", "paths", ".md"),
        ("repo/.github/instructions", "applyTo", ".instructions.md"),
    ):
        for name, head in heads.items():
            home.mark(f"{folder}/{name}{end}", head=f"---\n{head.format(key)}\n---\n")
        home.mark(
            *(f"{folder}/{name}{end}" for name in ("zz", "B", "a", "m/x", "b/y", "b/c/z", ".dot", ".d/x"))
        )
        home.mark(f"{folder}/upper{end.upper()}")
        home.mark(f"{folder}/crlf{end}", head=f"---\r\n{key}: src/**\r\n---\r\n")
        home.mark(f"{folder}/bom{end}", head=f"\ufeff---\n{key}: src/**\n---\n")
        home.mark(f"{folder}/front{end}", head=f"---\nnote: ZQ({key}#frontmatter)\n---\n")
        home.mark(f"{folder}/imports{end}", tail=f"\n@../../docs/{key}.md\n\n@{key}.txt\n")
        home.mark(
            f"{folder}/narrow-imports{end}", head=f"---\n{key}: src/**\n---\n@../../docs/{key}-2.md\n\n"
        )
        home.mark(f"repo/docs/{key}.md", f"repo/docs/{key}-2.md", f"{folder}/{key}.txt")
    # What a rule imports follows it, wherever the listing puts it.
    home.unordered["claude"] = ["repo/.claude/rules/", "repo/docs/paths", "paths#"]


@scene
def links_and_twins(home):
    home.enter("repo/mid/cwd")
    home.mark("repo/AGENTS.md", tail="\n@docs/a.md\n\n@docs/b.md\n\n" + item("after-imports"))
    home.link("repo/CLAUDE.md", "repo/AGENTS.md")
    home.link("repo/GEMINI.md", "repo/AGENTS.md")
    home.mark("repo/docs/a.md", tail="\n@b.md\n\n@../AGENTS.md\n\n" + item("end-of-a"))
    home.mark("repo/docs/b.md", "repo/mid/cwd/near.md", "repo/mid/cwd/real/near.md", "~/dotfiles/near.md")
    home.mark("repo/mid/cwd/real/rules.md", tail="\n@near.md\n\n@out.md\n\n@scoped.md\n")
    for folder in ("repo/mid/cwd", "repo/mid/cwd/real"):
        home.link(f"{folder}/out.md", "above/out.md")
        home.mark(f"{folder}/scoped.md", head="---\npaths: src/**\n---\n")
    home.mark("above/out.md", "above/linked.md", "above/rules/shared.md", "above/rule.md")
    home.mark("~/dotfiles/rules.md", tail="\n@near.md\n")
    for name in MAIN_FILES[:3]:
        home.link(f"repo/mid/cwd/{name}", "repo/mid/cwd/real/rules.md")
        home.link(f"repo/mid/{name}", "above/linked.md")
    for name in (
        ".claude/CLAUDE.md",
        ".codex/AGENTS.md",
        ".gemini/GEMINI.md",
        ".copilot/copilot-instructions.md",
    ):
        home.link(f"~/{name}", "~/dotfiles/rules.md")
        home.mark(f"~/{name.partition('/')[0]}/near.md")
    home.link("repo/mid/cwd/.claude/rules/shared", "above/rules")
    home.link("repo/mid/cwd/.claude/rules/one.md", "above/rule.md")


@scene
def empty_files(home):
    home.enter("repo/cwd")
    home.write("repo/CLAUDE.md", "")
    home.write("repo/cwd/AGENTS.md", " \n")
    home.write("~/.config/opencode/AGENTS.md", "")
    home.write("~/.codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n')
    home.mark("repo/AGENTS.md", "repo/cwd/TEAM.md", "~/.claude/CLAUDE.md")


@scene
def excluded_claude_file(home):
    home.enter("repo/cwd")
    home.mark("repo/CLAUDE.md", "repo/AGENTS.md", "above/AGENTS.md", "repo/cwd/.claude/AGENTS.md")
    home.mark("repo/cwd/AGENTS.md", tail="\n@kept.md\n\n@dropped.md\n")
    home.mark(
        "repo/cwd/kept.md",
        "repo/cwd/dropped.md",
        "repo/cwd/.claude/rules/r.md",
        "repo/cwd/.claude/rules/s.md",
    )
    home.mark(
        *(f"repo/.claude/rules/{name}.md" for name in ("root", "root-local", "cwd", "relative", "x", "y"))
    )
    for name, patterns in {
        "~/.claude/settings.json": ["**/repo/CLAUDE.md", "**/work/AGENTS.md", "**/dropped.md", "**/{x,y}.md"],
        "repo/.claude/settings.json": ["**/root.md"],
        "repo/.claude/settings.local.json": ["**/root-local.md"],
        "repo/cwd/.claude/settings.json": ["**/cwd.md", "relative.md", ".claude/rules/s.md"],
    }.items():
        home.write(name, json.dumps({"claudeMdExcludes": patterns}))


@scene
def both_kinds(home):
    home.enter("repo/cwd")
    home.write("~/.claude/settings.json", json.dumps({"pluginConfigs": {"agents-md@builtin": BOTH}}))
    for folder in ("above", "repo", "repo/cwd"):
        names = ("AGENTS.md", ".claude/AGENTS.md", ".claude/rules/r.md", "CLAUDE.local.md")
        home.mark(*(f"{folder}/{name}" for name in names))
    home.mark("repo/CLAUDE.md", "repo/cwd/.claude/CLAUDE.md")
    home.write(f"{home.claude_memory()}/MEMORY.md", item("memory"))
    home.mark("repo/cwd/CLAUDE.md", tail="\n@AGENTS.md\n")


@scene
def moved_homes(home):
    folders = {"CLAUDE_CONFIG_DIR": "c", "CODEX_HOME": "x", "GEMINI_CLI_HOME": "g", "COPILOT_HOME": "p"}
    folders |= {"OPENCODE_CONFIG_DIR": "o", "XDG_CONFIG_HOME": "xdg"}
    folders |= {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": "extra"}
    home.variables = {name: str(home.path(f"~/{folder}")) for name, folder in folders.items()}
    home.write("~/g/.gemini/settings.json", home.path("~/.gemini/settings.json").read_text())
    home.mark("~/c/CLAUDE.md", "~/c/rules/r.md", "~/x/AGENTS.md", "~/g/.gemini/GEMINI.md", "~/o/AGENTS.md")
    home.mark("~/p/copilot-instructions.md", "~/p/instructions/a.instructions.md", "~/xdg/opencode/AGENTS.md")
    home.mark("~/.claude/CLAUDE.md", "~/.claude/rules/r.md", "~/.codex/AGENTS.md", "~/.gemini/GEMINI.md")
    home.mark(*(f"~/extra/{name}" for name in (*MAIN_FILES, "a.instructions.md", "deep/b.instructions.md")))
    home.mark("~/extra/.github/instructions/c.instructions.md", "repo/.github/instructions/d.instructions.md")
    home.mark("repo/AGENTS.md", "~/.copilot/copilot-instructions.md", "~/notes/more.md", "~/notes/b.md")
    home.mark("~/notes/MEMORY.md", tail="\n@more.md\n")
    home.write("~/c/settings.json", '{"autoMemoryDirectory": "~/notes"}')


@scene
def project_settings(home):
    home.enter("repo/cwd")
    names = ("TEAM.md", "ROOT.md", "USER.md", "GEMINI.md", "CONTEXT.md")
    home.mark(
        *(f"{folder}/{name}" for folder in ("above", "repo", "repo/cwd", "~/.gemini") for name in names)
    )
    home.gemini_settings(context={"fileName": "USER.md"})
    home.write("repo/.gemini/settings.json", '{"context": {"fileName": "ROOT.md"}}')
    home.write(
        "repo/cwd/.gemini/settings.json", '{\n// ours\n"context": {"fileName": ["TEAM.md", "CONTEXT.md"]}}'
    )
    home.write("above/.hg", "")
    trusted = f'[projects."{home.repo}"]\ntrust_level = "trusted"\n'
    home.write("~/.codex/config.toml", f'project_root_markers = [".hg"]\n{trusted}')
    home.write("repo/.codex/config.toml", 'project_doc_fallback_filenames = ["ROOT.md"]\n')
    home.write("repo/cwd/.codex/config.toml", 'project_doc_fallback_filenames = ["NONE.md", "TEAM.md"]\n')
    home.write("~/.config/opencode/opencode.json", '{"instructions": ["USER.md", "~/notes/*.md"]}')
    home.write("repo/opencode.jsonc", '{"instructions": ["docs/**/*.md", /* ours */ "TEAM.md",]}')
    home.write("repo/cwd/.opencode/opencode.json", '{"instructions": ["ROOT.md"]}')
    home.mark("~/notes/a.md", "repo/docs/deep/a.md", "repo/cwd/docs/b.md", "~/.config/opencode/USER.md")


def _nested(home):
    for folder in ("repo/cwd/a", "repo/cwd/a/b", "repo/cwd/other", "repo/sibling"):
        names = (*MAIN_FILES, "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/plain.md")
        home.mark(*(f"{folder}/{name}" for name in (*names, ".github/instructions/plain.instructions.md")))
    for name in MAIN_FILES[:3]:
        home.mark(f"repo/cwd/a/{name}", tail=f"\n@for-{name}\n")
        home.mark(f"repo/cwd/a/for-{name}")
    globs = ("*.sql", "a/**", "cwd/a/**", "b/*.sql", "**/*.{sql,py}", "*.py, **/b/*", "cwd/a", "**/*.py")
    for folder in ("~", "repo", "repo/cwd", "repo/cwd/a"):
        copilot = ".copilot" if folder == "~" else ".github"
        for n, glob in enumerate(globs):
            home.mark(f"{folder}/.claude/rules/g{n}.md", head=f'---\npaths: "{glob}"\n---\n')
            home.mark(
                f"{folder}/{copilot}/instructions/g{n}.instructions.md", head=f'---\napplyTo: "{glob}"\n---\n'
            )
    home.enter("repo/cwd")


@scene
def reading_below(home):
    _nested(home)
    home.read_first("repo/cwd/a/b/tides.sql")


@scene
def reading_among_agents_files(home):
    home.mark("repo/AGENTS.md", "repo/a/AGENTS.md", "repo/a/.claude/AGENTS.md", "repo/a/b/CONTEXT.md")
    home.mark("repo/a/b/c/CLAUDE.md", "repo/a/b/c/d/AGENTS.md")
    home.read_first("repo/a/b/c/d/tides.sql")


@scene
def byte_limits(home):
    home.enter("repo/mid/cwd")
    home.write("~/.codex/config.toml", "project_doc_max_bytes = 3000\n[features]\nmemories = true\n")
    home.write("~/.codex/memories/memory_summary.md", "v1\n" + sized("summary", 300, 30, "潮"))
    home.mark("~/.codex/AGENTS.md")
    home.write("repo/AGENTS.md", " " * 500 + "\n")
    home.write("repo/mid/AGENTS.md", sized("mid", 20, 30, "潮").replace("\n", "\r\n") + "\n" * 200)
    home.write("repo/mid/cwd/AGENTS.md", sized("cwd", 200, 16))
    lines = sized("line", 190, 30).replace("\n", "\r\n").splitlines(keepends=True)
    for at in (150, 100, 50):
        lines.insert(at, "\r\n<!-- a\r\nb -->\r\n\r\n" if at > 50 else "<!-- c --> ZQ(residue)\r\n")
    home.write(f"{home.claude_memory()}/MEMORY.md", "\r\n\r\n" + "".join(lines) + sized("last", 20, 30))


def _claude_mode(home, mode):
    plugin = {"cc-plugin-agents-md@builtin": {"options": {"instructionFiles": mode}}}
    home.write("~/.claude/settings.json", json.dumps({"pluginConfigs": plugin}))
    home.write(f"{home.claude_memory()}/MEMORY.md", item("memory"))
    home.mark("~/.claude/CLAUDE.md", "~/.claude/rules/r.md", "repo/AGENTS.md", "repo/.claude/rules/r.md")


@scene
def managed_only(home):
    _claude_mode(home, "managed-only")


@scene
def no_agents_files(home):
    _claude_mode(home, "claude-md")
    home.variables = {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}
    home.variables |= {"OPENCODE_DISABLE_CLAUDE_CODE": "1", "OPENCODE_DISABLE_PROJECT_CONFIG": "1"}
    home.arguments = {
        "claude": ["--add-dir", str(home.path("~/added"))],
        "copilot": ["--no-custom-instructions"],
    }
    names = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/r.md")
    home.mark(*(f"~/{folder}/{name}" for folder in ("added", "listed") for name in names))
    listed = {"additionalDirectories": [str(home.path("~/listed"))]}
    off = {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
    home.write("repo/.claude/settings.local.json", json.dumps({"permissions": listed, "env": off}))
    home.mark("~/.copilot/copilot-instructions.md", "~/.copilot/instructions/a.instructions.md")


@scene
def equal_texts(home):
    _claude_mode(home, "claude-md-and-agents-md")
    home.enter("repo/a/b/cwd")
    for folder in ("repo/a", "repo/a/b"):
        home.mark(*(f"{folder}/{name}" for name in MAIN_FILES), f"{folder}/near.md")
    for folder in ("repo", "repo/a/b/cwd"):
        home.write(f"{folder}/CLAUDE.md", item("same") + "\n@near.md\n")
        home.mark(f"{folder}/near.md")
    home.write("repo/a/b/cwd/GEMINI.md", item("twin") + "\n@twin.md\n")
    home.write("repo/a/.claude/CLAUDE.md", item("twin") + "\n@twin.md\n")
    home.mark("repo/a/b/cwd/twin.md", "repo/a/.claude/twin.md", "repo/shared/r.md", "repo/shared/s.md")
    home.link("repo/.claude/rules/linked.md", "repo/shared/r.md")
    home.link("repo/a/b/cwd/.claude/rules/linked.md", "repo/shared/s.md")
    home.link("~/.claude/rules/linked", "~/dotfiles")
    home.mark("~/dotfiles/r.md", "~/chosen/MEMORY.md")
    home.write("repo/a/b/cwd/.claude/settings.json", '{"autoMemoryDirectory": "~/chosen"}')
    home.write("repo/opencode.json", '{"instructions": ["notes/*.md", "**/t.md", "{x,y}.md"]}')
    home.unordered["opencode"] = [
        f"repo/{name}.md" for name in ("notes/b", "notes/a", "notes/c", "notes/.d", "z/t", "x", "y")
    ]
    home.mark(*home.unordered["opencode"])


@scene
def more_import_forms(home):
    forms = {
        "loose-span": "- one\n\n- Type `see @{} now` here",
        "numbered": "1. one\n2. @{}",
        "task": "- [ ] @{}",
        "item-span-end": "- Type `see @{}` here",
        "item-bold": "- **@{}**: more",
        "bold-stop": "See **@{}**.",
        "item-own-comment": "- a\n  <!-- ZQ(item-comment) @{} -->",
        "quoted-comment": "> <!-- ZQ(quoted-comment) @{} -->",
        "after-words": "Words\n<!-- ZQ(after-words) @{} -->\nMore",
        "in-html": "<div>\n<!-- ZQ(html-comment) @{} -->\n</div>",
        "indented-comment": "  <!-- ZQ(indented-comment) @{} -->",
        "own-tag": "<rules>\n@{}\n</rules>",
        "inline-tag": "<b>@{}</b>",
        "wide-stop": "见 @{}。",
        "wide-before": "见@{}",
        "apostrophe": "See @{}'s rules",
        "single-quotes": "See '@{}' now",
        "open-quote": 'See @{}" now',
        "angle": "See <@{}> now",
        "braces": "See {{@{}}} now",
        "end-square": "[see @{}]",
        "link-target": "[x](@{})",
        "two": "@none.md,@{}",
        "slash": "a/@{}",
        "dash": "a-@{}",
        "underscore-before": "a_@{}",
        "dot-before": "a.@{}",
        "tight-cell": "|@{}|",
        "line-number": "@{}:12",
        "span-over-lines": "A `span\n@{} ends` here",
        "unclosed-span": "A ` tick @{}",
        "mixed-fence": "~~~\n```\n@{}\n```\n~~~",
        "open-comment": "<!-- ZQ(open-comment)\n\n@{}",
    }
    lines = [form.format(f"c/{kind}.md") for kind, form in forms.items()]
    home.mark("repo/CLAUDE.md", tail="\n" + "\n\nx\n\n".join(lines))
    home.mark(*(f"repo/c/{kind}.md" for kind in forms))


@scene
def outside_a_repository(home):
    home.enter("~/notes/cwd")
    for name in MAIN_FILES:
        home.mark(f"~/notes/cwd/{name}", tail="\n@../up.md\n\n@in.md\n\n@../../far.md\n")
    home.write("~/notes/cwd/CLAUDE.md", "<!-- only a comment -->\n")
    home.mark("~/notes/up.md", "~/far.md", "~/notes/cwd/in.md", "~/notes/cwd/up.md", "~/notes/AGENTS.md")
    home.write(f"{home.claude_memory('~/notes/cwd')}/MEMORY.md", item("memory"))
    home.write("~/.codex/config.toml", '[features]\nmemories = true\n[memories]\nversion = "v2"\n')
    home.mark("~/.codex/memories/memory_summary.md", "~/.codex/memories_v2/memory_summary.md", head="v1\n")
