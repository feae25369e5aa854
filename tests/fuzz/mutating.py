"""Damage to a sample, in the ways that break parsers. Seeded, so a failure can be repeated."""

import re

TOKENS = [
    token.encode(errors="surrogatepass")
    for token in (
        *("\n", "\r", "\r\n", "\n\n", " ", "\t", "    ", "\xa0", "\u2028", "\x85", "\x0c", "\x1c", "\ufeff"),
        *(
            "\x1b[2J",
            "\u202e",
            "\0",
            "潮",
            "İ",
            "ß",
            "²",
            "٣",
            "\ud800",
            "\\ud800",
            "\\u0000",
            "\\",
            "%s",
            "{0}",
        ),
        *(
            "\n- ",
            "\n  - ",
            "\n1. ",
            "\n# ",
            "\n## ",
            "\n---\n",
            "\n===\n",
            "\n```\n",
            "\n> ",
            "\n|a|\n|-|\n",
        ),
        *(
            "<!--",
            "-->",
            "\n<<<<<<< a\n",
            "\n=======\n",
            "\n§\n",
            "[x] ",
            "[m-001]",
            "[s-001]",
            "](a.md)",
            "@",
        ),
        *(
            "[Candidate]",
            "[Promoted]",
            "[Handoff 10:00]",
            "[Handoff:done]",
            "[10:00]",
            "&a ",
            "*a",
            "!!",
            "? ",
        ),
        *('"', "'", "[", "]", "{", "}", ",", ": ", "=", "#", "//", "/*", "../", "~", "`", "*", "(", ")"),
        *("0000-00-00", "0001-01-01", "9999-12-31", "2026-02-30", "9" * 30, "-1", "1e999"),
    )
]
_VALUES = [
    *(
        b"null",
        b"true",
        b"[]",
        b"{}",
        b"[[1]]",
        b'[{"a":1}]',
        b'""',
        b'" "',
        b"0",
        b"-1",
        b"1e999",
        b"9" * 5000,
    ),
    *(b'"\\ud800"', b'"\\u0000"', b'"0001-01-01T00:00:00+23:00"', b'"9999-12-31T23:59:59-23:00"'),
]
_VALUE = re.compile(rb'(?<=[:=])\s?(?:"(?:[^"\\\n]|\\.)*+"|[\w.-]++|\[[^\]\n]*+\])')


def mutated(data, chance):
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        at = chance.randint(0, len(data))
        end = at + chance.choice((1, 2, 8, 60))
        lines = data.splitlines(keepends=True) or [b""]
        line = chance.randrange(len(lines))
        match chance.randrange(10):
            case 0:
                data = data[:at] + data[end:]
            case 1:
                data = chance.choice((data[:at], data[at:], data[:at] + chance.randbytes(1) + data[at:]))
            case 2:
                lines.insert(line, chance.choice(lines))
                data = b"".join(lines)
            case 3:
                data = b"".join([*lines[:line], chance.choice(TOKENS), *lines[line + chance.randrange(2) :]])
            case 4 | 5 | 6 if values := list(_VALUE.finditer(data)):
                value = chance.choice(values)
                data = data[: value.start()] + b" " + chance.choice(_VALUES) + data[value.end() :]
            case _:
                data = data[:at] + chance.choice(TOKENS) + data[chance.choice((at, end)) :]
    return data
