"""This module places a new item so that no heading or lead-in above it changes what it says."""

from memo_tui.markdown import splices
from memo_tui.markdown.cutting import may_label, read_like
from memo_tui.markdown.document import PARAGRAPH, Block, Document
from memo_tui.markdown.lines import is_lead_in
from memo_tui.model import Splice
from memo_tui.text.headings import NEUTRAL_SECTIONS, fitting, forbids, is_general, lead_in, self_contained


def addition(document: Document, text: str, section: str | None = None, project: str | None = None) -> Splice:
    """Add a text in the section, else under its project's heading, else where it is said of everything."""
    if section := section or fitting(document.sections(), text, project):
        return _clear_of_lead_ins(document, text, section)
    sections = set(document.sections())
    for title in (None, "General", *NEUTRAL_SECTIONS):
        if title == "General" and not document.heading(title):
            continue
        splice = _clear_of_lead_ins(document, text, title) if title else splices.add(document, text)
        block = _added(document, splice)
        above = sections & {block.section, *(block.context or "").split(" › ")}
        unchanged = self_contained(block.text, block.section, block.context) == block.text
        if unchanged and not lead_in(block.context) and all(is_general(one) or forbids(one) for one in above):
            break
    return splice


def _added(document: Document, splice: Splice) -> Block:
    return read_like(document, splices.applied(document.text, splice)).block_from(splice.start)


def _clear_of_lead_ins(document: Document, text: str, section: str) -> Splice:
    """Add a text at the end of the section, or above the lists that its lead-ins introduce."""
    splice = splices.add(document, text, section)
    for block in reversed(document.parts or document.blocks):
        if (
            block.start < splice.start
            and block.kind == PARAGRAPH
            and (is_lead_in(block.text) or may_label(block))
        ):
            if not lead_in(_added(document, splice).context):
                break
            splice = splices.insert_after(document, None, text, block)
    return splice
