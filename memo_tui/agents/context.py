"""This module measures what each agent gets told here, and masks its secrets for showing."""

from collections.abc import Sequence
from functools import cache

from memo_tui import loading
from memo_tui.analysis.secrets.scan import MASK, find_secrets, mask
from memo_tui.config import Environment
from memo_tui.loading.context import NEVER, Context, Loaded
from memo_tui.loading.listing import AgentContext, LoadedFile
from memo_tui.model import Refusal


def contexts(
    environment: Environment, agent: str | None = None, listed: Sequence[str] | None = None
) -> list[AgentContext]:
    """List the named agent's files in load order, or those of each agent that is found."""
    return [
        AgentContext(one.agent, loading.AGENTS[one.agent], tuple(map(measured, one.files)), one.problems)
        for one in loaded(environment, agent, listed)
    ]


def texts(environment: Environment, agent: str | None = None) -> dict[str, str]:
    """Return each agent's starting text. It holds no nested file, so git is not asked."""
    return {one.agent: _masked_text(one) for one in loaded(environment, agent, ())}


def loaded(environment: Environment, agent: str | None, listed: Sequence[str] | None) -> list[Context]:
    if agent is not None:
        if agent not in loading.AGENTS:
            raise Refusal(f"There is no agent called {agent}; choose from {', '.join(loading.AGENTS)}")
        return [loading.load(agent, environment, listed=listed)]
    if installed := loading.installed(environment):
        return loading.load_all(environment, installed, listed=listed)
    # With no agent on this machine, the project's files show which ones it is meant for.
    every = loading.load_all(environment, listed=listed)
    return [one for one in every if any(file.loads != NEVER for file in one.files)]


def measured(file: Loaded) -> LoadedFile:
    path = mask(file.path) if "://" in file.path else file.path
    reason = mask(file.reason) if file.scope.applies_to else file.reason  # only globs are quoted from a file
    return LoadedFile(file.agent, path, file.loads, reason, len(file.text), file.tokens, file.cut_line)


def _masked_text(context: Context) -> str:
    """Mask the secrets found in each whole file, since a cut may leave a part that looks harmless."""
    secrets_in = cache(find_secrets)
    parts = []
    for file, start, end in context.pieces:
        text = ""
        for secret in secrets_in(file.source):
            if secret.start < end and start < secret.end:
                text += file.source[start : secret.start] + MASK
                start = secret.end
        parts.append((text + file.source[start:end]).strip("\r\n"))
    return mask("\n".join(parts))
