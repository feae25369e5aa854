"""The Agents tab compares what the agents load. Under its chart are one agent's files, or every rule."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from memo_tui.model import ALWAYS, NEVER, ON_DEMAND, Entry
from memo_tui.model.costs import AgentCost, FileCost, Outline, Rule
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.flows import sharing, stored_memories
from memo_tui.tui.flows.trimming import Trimming
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.entry_tab import EntryTab, has_entry
from memo_tui.tui.tabs.marking import MARKING, counted
from memo_tui.tui.tabs.tab import FILTER, follow
from memo_tui.tui.views import costs, rules, styled
from memo_tui.tui.views.blocks import Block, muted
from memo_tui.tui.views.costs import FileRow
from memo_tui.tui.widgets.line_list import LineList

if TYPE_CHECKING:
    from memo_tui.workspace import Comparison

_FEWEST_UNFOLDED = 3
_LIST_LINES = 13  # the chart gives each agent a second line only if this many are left


class AgentsTab(EntryTab):
    ROW_HEIGHT = 1

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = LineList(self._draw_bar, moved=self._list, id="chart", classes="pane")
        self.comparison: Comparison | None = None
        self.agents: Sequence[AgentCost] = ()
        self.showing_rules = False
        self.files: Sequence[FileRow] = ()  # the rows in view; one of these two is empty
        self.rules: Sequence[Rule] = ()
        self._every_rule: Sequence[Rule] | None = None
        self._listed: object = None
        self._colours: costs.Colours = {}
        self._unfolded = False
        self._folder = ""
        self._chart_height = 0
        self._trimming = Trimming(session)
        self._outlines = Lookups(session, "outline", self._outline, lambda _: self.show_current())

    def compose(self) -> ComposeResult:
        yield self.chart
        yield from super().compose()

    def panes(self) -> list[Widget]:
        return [self.chart] * self.chart.display + super().panes()

    @property
    def agent(self) -> AgentCost:
        return self.agents[self.chart.cursor]

    @property
    def file_row(self) -> FileRow | None:
        return self.files[self.rows.cursor] if self.files else None

    def entry_at(self, row: int) -> Entry | None:
        return self.rules[row].entry if self.rules else None

    async def every_row(self) -> Sequence[Entry]:
        return [rule.entry for rule in self.rules]

    # Reading

    def reload(self) -> None:
        def read(with_rules: bool) -> tuple[Comparison, Sequence[Rule] | None]:
            comparison = self.workspace.agents.compare()
            return comparison, comparison.rules() if with_rules else None

        if self.session.snapshots.loaded:
            self.session.jobs.latest("agents", partial(read, self.showing_rules), self._take)
        if self.comparison is None:
            self._list()

    async def settle(self) -> None:
        """Wait for the first reading, so that a key typed ahead finds its row."""
        if self.session.snapshots.loaded and (
            self.comparison is None or (self.showing_rules and self._every_rule is None)
        ):
            self.session.jobs.forget("agents")
            comparison = self.comparison or await self.session.ask(self.workspace.agents.compare)
            self._take((comparison, await self.session.ask(comparison.rules) if self.showing_rules else None))

    def shown(self) -> None:
        if self.comparison:  # the first reading is `settle`'s
            self.reload()
        self._list()

    def _take(self, read: tuple[Comparison, Sequence[Rule] | None]) -> None:
        picked = self.agent.agent if self.agents else None
        self.comparison, self._every_rule = read
        self.agents = self.comparison.agents
        self._colours = costs.colours_of(self.agents)
        self._outlines.expire()
        busiest = max(self.agents, key=lambda one: (one.agent == picked, one.tokens(ALWAYS)), default=None)
        self.chart.show(len(self.agents), self.agents.index(busiest) if busiest else 0)
        self._list()
        if self.showing_rules and self._every_rule is None:
            self.reload()

    def _outline(self, asked: tuple[str, FileCost]) -> Outline:
        return self.comparison.outline(*asked) if self.comparison else Outline()

    # Drawing

    def on_resize(self) -> None:
        self._list()

    def _fit_chart(self) -> None:
        room, count = self.size.height or self.app.size.height - 3, len(self.agents)
        tall = count * 2 + 2 + _LIST_LINES <= room and not self.showing_rules
        self.chart.row_height = 2 if tall else 1
        height = count * 2 + 2 if tall else min(count + 2, max(room // 2, 3))
        self.chart.styles.height = height
        self.chart.show(count, hold=False)
        self.set_class(not count, "-bare")
        self._chart_height = height

    def _draw_bar(self, row: int, width: int) -> Sequence[Content]:
        if self.showing_rules:
            return rules.chart_row(self.agents[row], self.agents, self._every_rule or (), width, self._width)
        return costs.chart_row(
            self.agents[row], self.agents, self._colours, width, tall=self.chart.row_height > 1
        )

    def draw(self, row: int, width: int) -> Sequence[Content]:
        if self.rules:
            refused = key_of(self.rules[row].entry) in self.session.writes.refusals
            return [
                rules.row(
                    self.rules[row], self.agents, [Content.styled("✗", styled.BAD)] * refused, self._width
                )
            ]
        largest = max((file.tokens for file in self.agent.files if file.loads != NEVER), default=0) or 1
        return [costs.file_row(self.files[row], self._folder, largest, self._colours, width)]

    def narrowed(self) -> None:
        self._list()
        self.rows.action_first()

    def _keys(self) -> list[object]:
        return [*(row.key for row in self.files), *(key_of(rule.entry) for rule in self.rules)]

    def _list(self) -> None:
        self._fit_chart()
        old = self._keys()
        self.files, self.rules = [], []
        dividers = {} if not self.agents else self._list_rules() if self.showing_rules else self._list_files()
        subject, self._listed = self._listed, self.showing_rules or self.chart.cursor + 2
        cursor = follow(old, self._keys(), self.rows.cursor) if subject == self._listed else 0
        self.say_unmarked(self.keep_marks([rule.entry for rule in self.rules]))
        self.rows.show(len(self.files) + len(self.rules), cursor, dividers=dividers, empty=self._nothing())
        self.set_class(self.showing_rules, "-rules")
        self.moved()

    def _list_files(self) -> Mapping[int, Callable[[], Content]]:
        """List the agent's files. Those on demand fold, so that what never loads stays in view."""
        rows = [
            row
            for row in costs.rows_of(self.agent)
            if self.holds_typed(row.file.name, row.file.reason, agent=self.agent.name)
        ]
        later = [at for at, row in enumerate(rows) if row.loads == ON_DEMAND]
        height = (self.size.height or self.app.size.height - 3) - self._chart_height - 2
        room = height - len({row.loads for row in rows}) - (len(rows) - len(later))
        kept = max(room - 1, _FEWEST_UNFOLDED)
        if len(later) > kept + 1 and not (self._unfolded or self.typed):
            rest = tuple(rows[at].file for at in later[kept:])
            rows[later[kept] : later[-1] + 1] = [FileRow(rest[0], folded=rest)]
        self.files, self._folder = rows, costs.common_folder(self.agent)
        firsts = {row.loads: at for at, row in reversed(list(enumerate(rows)))}
        return {at: partial(costs.group_title, loads, rows) for loads, at in firsts.items()}

    def _list_rules(self) -> Mapping[int, Callable[[], Content]]:
        self.rules = [
            rule
            for rule in self._every_rule or ()
            if self.holds_typed(rule.entry.text, rule.entry.section, rule.file, about=[rule.entry])
        ]
        roomy = self.screen.has_class("-roomy")
        places = [(rule.file, rule.entry.section if roomy else None) for rule in self.rules]
        starts = (at for at, place in enumerate(places) if not at or place != places[at - 1])
        return {at: partial(rules.place, *places[at], self.agents, self._width) for at in starts}

    @property
    def _width(self) -> int:
        return self.size.width or self.app.size.width

    def _nothing(self) -> Sequence[Block]:
        if self.comparison is None or (self.showing_rules and self._every_rule is None):
            return [muted("Asking what each agent loads…")]
        if not self.agents:
            return [muted("No agent was found on this machine, and this folder has no file for one.")]
        if self.typed:
            return self.nothing_matches()
        if self.showing_rules:
            return [muted("These agents' files hold no rules.")]
        return [
            muted(f"{self.agent.name} loads no file here."),
            muted(f"{keymap.key('rules')} shows the other agents' rules, which you can share with it."),
        ]

    def show_current(self) -> None:
        self._title_chart()
        if self.rules:
            rule = self.rules[self.rows.cursor]
            self.title_list(rules.header(self.agents, self.agent, self._width), len(self.marks))
            self.detail.set_titles(styled.line(f"{os.path.basename(rule.file)}:{rule.entry.line or 1}"))
            self.detail.show(rules.detail(rule, self.agents, self.alerts(rule.entry)), key_of(rule.entry))
            return
        self.title_list(styled.dotted([Content(self.agent.name), self._folder]) if self.agents else "Agents")
        if (row := self.file_row) is None:
            self.detail.show(())
        elif row.folded:
            self.detail.set_titles(Content("On demand"))
            self.detail.show([muted(file.name) for file in row.folded[:200]], row.key)
        else:
            asked, colour = (self.agent.agent, row.file), self._colours.get(row.file.real, styled.MUTED)
            self._outlines.want([asked])
            self.detail.set_titles(styled.line(styled.place(row.file.name.removeprefix(self._folder))))
            outline = self._outlines.get(asked)
            self.detail.show(costs.file_detail(row, self.agent, self.agents, outline, colour), row.key)

    def _title_chart(self) -> None:
        if self.showing_rules:
            title, note = "Rules that each agent has", f"{len(self._every_rule or ()):,} in all"
            legend = rules.LEGEND
        else:
            title, note = "Tokens at every start", "an estimate"
            legend = costs.legend(self.agents, tall=self.chart.row_height > 1)
        self.chart.set_titles(styled.dotted([Content(title), note]), legend)

    # Keys

    def why_not(self, action: Action[Any]) -> str:
        if action.name in ("share", "mark", "mark_all") and not self.showing_rules:
            return f"That key works on rules; {keymap.key('rules')} shows them"
        return f"There is nothing here to {action.label}"

    def action_pick(self, step: int) -> None:
        self.chart.move_to((self.chart.cursor + step) % len(self.agents))

    async def action_rules(self) -> None:
        self.showing_rules = not self.showing_rules
        self.marks = {}
        self._list()
        await self.settle()

    async def action_edit(self) -> None:
        if entry := self.current:
            await stored_memories.edit(self.session, entry)
        elif (row := self.file_row) and row.folded:
            self._unfolded = True
            self._list()
        elif row and self.comparison:
            await self._trimming.open(self.comparison, self.agent, row.file, row.cut.first if row.cut else 1)

    async def action_enter(self) -> None:
        if self.screen.focused is self.chart:
            self.take_focus()
        else:
            await self.action_edit()

    async def action_share(self) -> None:
        chosen = set(self.chosen)
        wanted = [rule for rule in self.rules if rule.entry in chosen]
        await sharing.share(self.session, wanted, self.agents, self.agent, self.clear_marks)

    def _edit_label(self) -> str:
        return "edit" if self.rules else "" if self.file_row and self.file_row.folded else "trim"

    ACTIONS: ClassVar[Sequence[Action[Any]]] = (
        Action(
            "next_agent",
            "right_square_bracket",
            "next agent",
            "Pick the next agent",
            lambda tab: tab.action_pick(1),
            when=lambda tab: len(tab.agents) > 1,
            footer=True,
            why_not=lambda: "There is no other agent",
        ),
        Action(
            "previous_agent",
            "left_square_bracket",
            "previous agent",
            "Pick the previous agent",
            lambda tab: tab.action_pick(-1),
            when=lambda tab: len(tab.agents) > 1,
            why_not=lambda: "There is no other agent",
        ),
        Action(
            "edit",
            "e",
            "edit",
            "Trim the file, or edit the rule",
            action_edit,
            when=lambda tab: tab.rows.count,
            footer=_edit_label,
            opens=True,
        ),
        Action(
            "open_row",
            "enter",
            "open",
            "Open the agent, the file or the folded files",
            action_enter,
            when=lambda tab: tab.rows.count,
            palette=False,
            footer=lambda tab: "unfold" if tab.file_row and tab.file_row.folded else "",
        ),
        Action(
            "share",
            "T",
            "share",
            "Copy the rule to an agent that lacks it",
            action_share,
            when=has_entry,
            footer=counted("share"),
            opens=True,
        ),
        Action(
            "rules",
            "r",
            "compare",
            "Show which rules each agent has and lacks, or the files again",
            action_rules,
            when=lambda tab: tab.agents,
            footer=lambda tab: "files" if tab.showing_rules else "rules",
        ),
        *MARKING,
        FILTER,
    )
