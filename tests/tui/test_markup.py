from hypothesis import given
from hypothesis import strategies as st

from memo_tui.text.display import visible
from memo_tui.tui.views import styled
from memo_tui.tui.views.markup import markdown, without_marks, without_stars


def styles(text, **options):
    content = markdown(text, **options)
    return {content.plain[span.start : span.end]: span.style for span in content.spans}


def test_each_mark_gets_its_style_and_code_gets_no_other():
    assert styles("## Top\n- **Why:** use `a*b*`, *now*, not src/*.py or a_b_c\n```\n# **x**\n```") == {
        "## Top": f"bold {styled.ACCENT}",
        "- ": styled.PRIMARY,
        "**Why:**": "bold",
        "`a*b*`": styled.SECONDARY,
        "*now*": "italic",
        "```": styled.SECONDARY,
        "# **x**": styled.SECONDARY,
    }
    assert styles("# note", whole="```sh\n# note\n```") == {"# note": styled.SECONDARY}


@given(st.lists(st.sampled_from([*"*`#[]()|>-\n\t a\x1b\u202e", "```", "[bold]", "[/", "[@click=app.quit]"])))
def test_the_text_stays_text(parts):
    content = markdown(text := "".join(parts))
    assert content.plain == visible(text)
    assert all(0 <= span.start < span.end <= len(content) for span in content.spans)


def test_a_row_leaves_out_the_marks_of_a_fence():
    assert without_marks("```bash make test ``` then `ship`").plain == "make test then ship"


def test_a_row_drops_the_stars_of_bold_text_but_not_those_of_code_or_globs():
    assert without_stars("**Lint** `**a**` in src/**/*.py") == "Lint `**a**` in src/**/*.py"
