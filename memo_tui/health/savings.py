"""This module says how much less the agents load after a clean-up."""

from memo_tui import loading
from memo_tui.config import Environment
from memo_tui.text.display import plural


class Savings:
    """This class notes what each agent gets at its start, to compare with later."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._before = self._sizes()

    def report(self) -> list[str]:
        """Return a sentence for each installed agent that now loads less, else for the first that would."""
        sentences = {}
        for agent, (lines, tokens) in self._sizes().items():
            lines, tokens = self._before[agent][0] - lines, self._before[agent][1] - tokens
            if lines > 0 and tokens > 0:
                about = plural(round(tokens, 2 - len(str(tokens))), "token")
                name = loading.AGENTS[agent]
                sentences[agent] = f"{plural(lines, 'line')} and about {about} less at each start of {name}"
        installed = loading.installed(self._environment)
        return [sentences[agent] for agent in installed if agent in sentences] or [*sentences.values()][:1]

    def _sizes(self) -> dict[str, tuple[int, int]]:
        """Return each agent's lines and tokens. Nested files load only on demand, so none are listed."""
        return {
            context.agent: (sum(bool(line.strip()) for line in context.text.split("\n")), context.tokens())
            for context in loading.load_all(self._environment, listed=())
        }
