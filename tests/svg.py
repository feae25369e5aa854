"""The app's screen as SVG: one frame, or several that play in turn.

Lines and blocks are drawn as shapes so that they join up in any font, and a line that several frames
share is written once, which keeps a recording small.
"""

import re
from html import escape

from rich.cells import cell_len
from rich.segment import Segment

WIDTH, HEIGHT, MARGIN, TITLE = 9, 19, 14, 34
FONTS = "'Fira Code','JetBrains Mono','SF Mono',Menlo,Consolas,'DejaVu Sans Mono',monospace"
CORNERS = {
    "╭": "m9 9.5q-4.5 0-4.5 5v4.5",
    "╮": "m0 9.5q4.5 0 4.5 5v4.5",
    "╰": "m9 9.5q-4.5 0-4.5-5v-4.5",
    "╯": "m0 9.5q4.5 0 4.5-5v-4.5",
    "│": "m4.5 0v19",
}
STROKES = {"─": "", "━": ' stroke-width="3"', "┄": ' stroke-dasharray="1.5"'}
EIGHTHS = "▁▂▃▄▅▆▇█"
LEFT_EIGHTHS = "▏▎▍▌▋▊▉"
RUN = re.compile(r"([─━┄])\1*|[!-~]+(?: [!-~]+)*|\S")


def capture(app):
    """Each line of the screen as segments."""
    update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    return [[segment for strip in line for segment in strip] for line in update.strips]


def picture(frames, title, background):
    """`frames` are pairs of captured lines and the seconds that they stay."""
    rows, columns = len(frames[0][0]), Segment.get_line_length(frames[0][0][0])
    width, height = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + TITLE + MARGIN
    total, start = sum(seconds for _, seconds in frames), 0
    drawn, groups, timing = {}, [], []
    for number, (lines, seconds) in enumerate(frames):
        names = [drawn.setdefault(_line(line, background), len(drawn)) for line in lines]
        uses = "".join(f'<use href="#l{name}" y="{y * HEIGHT}"/>' for y, name in enumerate(names))
        groups.append(f'<g id="f{number}" opacity="{0 if number else 1}">{uses}</g>')
        if len(frames) > 1:
            on, off = 100 * start / total, 100 * (start + seconds) / total
            timing.append(
                f"#f{number}{{animation:f{number} {total:.2f}s step-end infinite}}"
                f"@keyframes f{number}{{0%{{opacity:0}}{on:.2f}%{{opacity:1}}{off:.2f}%,to{{opacity:0}}}}"
            )
        start += seconds
    lights = "".join(
        f'<circle cx="{22 + 18 * at}" cy="18" r="5.5" fill="{colour}"/>'
        for at, colour in enumerate(("#f58a8f", "#f2c572", "#8fd694"))
    )
    definitions = "\n".join(f'<g id="l{name}">{line}</g>' for line, name in drawn.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}">\n'
        f"<title>{escape(title)}</title>\n"
        f"<style>text{{font:14.95px {FONTS};font-variant-ligatures:none}}path{{fill:none}}"
        "rect{shape-rendering:crispEdges}.b{font-weight:700}.i{font-style:italic}"
        f".u{{text-decoration:underline}}.s{{text-decoration:line-through}}{''.join(timing)}</style>\n"
        f"<defs>\n{definitions}\n</defs>\n"
        f'<rect width="{width}" height="{height}" rx="10" fill="{background}" style="shape-rendering:auto"/>'
        f'{lights}\n<g transform="translate({MARGIN} {TITLE})">\n{chr(10).join(groups)}\n</g></svg>\n'
    )


def _line(segments, background):
    fills, shapes, x = [], [], 0
    for text, style, _ in Segment.simplify(segments):
        ink, paper = (
            colour.get_truecolor().hex if colour else background for colour in (style.color, style.bgcolor)
        )
        if style.reverse:
            ink, paper = paper, ink
        width = cell_len(text) * WIDTH
        if fills and fills[-1][2] == paper:
            fills[-1][1] += width
        else:
            fills.append([x, width, paper])
        shapes += [
            _run(run.group(), x + cell_len(text[: run.start()]) * WIDTH, ink, style)
            for run in RUN.finditer(text)
        ]
        x += width
    return "".join([_box(*fill) for fill in fills if fill[2] != background] + shapes)


def _box(x, width, colour, height=HEIGHT):
    top = f' y="{HEIGHT - height:g}"' if height < HEIGHT else ""
    return f'<rect x="{x}"{top} width="{width}" height="{height:g}" fill="{colour}"/>'


def _run(text, x, ink, style):
    if text in CORNERS:
        return f'<path d="M{x} 0{CORNERS[text]}" stroke="{ink}"/>'
    if text[0] in STROKES:
        return f'<path d="M{x} 9.5h{len(text) * WIDTH}" stroke="{ink}"{STROKES[text[0]]}/>'
    if text == "╸":
        return f'<path d="M{x} 9.5h{WIDTH / 2}" stroke="{ink}"{STROKES["━"]}/>'
    if text in tuple(LEFT_EIGHTHS):
        return _box(x, WIDTH * (LEFT_EIGHTHS.index(text) + 1) // 8, ink)
    if text in tuple(EIGHTHS):
        return _box(x, WIDTH, ink, HEIGHT * (EIGHTHS.index(text) + 1) / 8)
    looks = {"b": style.bold, "i": style.italic, "u": style.underline, "s": style.strike}
    classes = f' class="{names}"' if (names := " ".join(name for name, on in looks.items() if on)) else ""
    length = f' textLength="{len(text) * WIDTH}"' if len(text) > 1 else ""
    return f'<text x="{x}" y="14.5" fill="{ink}"{length}{classes}>{escape(text, quote=False)}</text>'
