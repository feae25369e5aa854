"""Messy Markdown for property tests."""

from hypothesis import strategies as st

LINES = [
    *("", "", "", " ", "word", "two words", "Lead in:", "2026-12-09: dated", "潮位\u2028x", "\x0cfeed"),
    *("- a", "- a", "* b", "+ c", "• d", "1. e", "10) f", "- [ ] g", "-", "- - h", "- ```", "- <!--", "-\ti"),
    *("  - child", "  wrapped", "    deep", "\ttab", "  # inner", "  ```", "  <!-- in", " - odd"),
    *("# Title", "## Section", "## 2026-12-01 — tag", "### Never push to main.", "===", "---", "***", "--"),
    *("```", "```sh", "~~~", "````", "<!-- hint -->", "<!--", "-->", "<!-- a --> b", "> quote", ">"),
    *("| a | b |", "|---|---|", "| a | b |\n|---|---|\n| 1 | 2 |", "key: value", "[x] y"),
    *("**Bold**", "<team>", "</team>", "@a.md", "Type: x", "Reason:", "- Why: y", "## R\nType: x\n\nWhy: y"),
]
_ENDINGS = st.sampled_from([["\n"], ["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]])


@st.composite
def files(draw):
    endings = st.sampled_from(draw(_ENDINGS))
    lines = draw(st.lists(st.sampled_from(LINES), max_size=14))
    text = "".join(part + draw(endings) for line in lines for part in line.split("\n"))
    return text.rstrip("\r\n") if draw(st.booleans()) else text


texts = (
    st.lists(st.sampled_from([*LINES, "<<<<<<< ours", ">>>>>>> theirs"]), min_size=1, max_size=5)
    .map(lambda lines: "\n".join(lines).strip())
    .filter(bool)
)
