"""This module finds passwords that are given to a command."""

import re
from collections.abc import Iterator

from memo_tui.analysis.secrets.values import Span, is_stand_in

# A program, and what stands right before the password. The same flag means a port or a path elsewhere.
_FLAGS = (
    (r"mysql\w*|mariadb[\w-]*|7z[az]?|unrar|rar", r"-p"),
    (
        r"sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|helm|az|oc|cf)(?: \w+)? login",
        r"-p ?",
    ),
    (r"sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub", r"-P ?"),
    (r"(?:redis|valkey)-cli", r"(?:-a|--pass) "),
    (r"ldap(?:search|add|modify|delete|whoami)", r"-w ?"),
    (r"curl", r"""(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[\w.@$-]{1,60}:"""),
    (r"https?|xh", r"""(?:-a|--auth)[ =]["']?[\w.@-]{1,60}:"""),
    (r"lftp|smbclient", r"""-[uU] ?["']?[\w.@\\-]{1,60}[,%]"""),
    (r"openssl", r"-pass(?:in|out|word)? pass:"),
    (r"keytool|jarsigner", r"-\w{0,4}(?:store|key)pass "),
    (r"htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S+ \S+ "),
)
_REST_OF_COMMAND = r"(?:[^\n|;&`]|(?<=\\)\n){0,200}?"
_COMMAND = re.compile(
    "(?:"
    + "|".join(rf"\b(?:{program})(?=[ .]){_REST_OF_COMMAND}\s{flag}" for program, flag in _FLAGS)
    + r"|(?<![\w-])--(?:[a-z]+-)?pass(?:word|wd|phrase)(?:=| (?=[\"']))|(?i:identified by) (?=['\"]))"
    + r"""(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|(?!-)([^\s"'`]{4,200}))"""
    + r"""|\becho ["']?([^\s"'`]{4,200})["']? ?\| ?(?:sudo -S|[^\n|]{0,120}--password-stdin)"""
)
_DEFAULT = re.compile(r"(?:true|false|none|null|string|prompt|postgres|test|admin|root|[\d:]{4,5})\Z", re.I)


def command_passwords(text: str) -> Iterator[Span]:
    for match in _COMMAND.finditer(text):
        value = match[group := match.lastindex or 0]
        if not (is_stand_in(value) or _DEFAULT.match(value)):
            yield *match.span(group), "password"
