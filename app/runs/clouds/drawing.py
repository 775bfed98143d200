"""A word cloud drawn three ways: inside a page, as an SVG file, and as a PNG file."""

import io
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup
from PIL import Image, ImageDraw

from app.errors import UnavailableError
from app.runs.clouds import layout
from app.runs.clouds.layout import HEIGHT, WIDTH, Placed, Words, font, lay_out, shortened

PAPER = "#fffefb"
INKS = {"lead": "#1d5c63", "main": "#23211c", "minor": "#635e52"}  # as in clouds.css, by day
PNG_SCALE = 6
BORDER = 10  # of a file, which has no card around it
FRAME = (WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER)
PLACEHOLDER = (Placed("No words to show", 12, WIDTH / 2, HEIGHT // 2, 108),)


def cloud_svg(
    words: Words, marked: Container[str] = frozenset(), link: Callable[[str], str] | None = None
) -> Markup:
    """For a page, in its colours. `link` gives each word's address."""
    return placed_svg(lay_out(words), marked, link)


def placed_svg(
    layout: Sequence[Placed],
    marked: Container[str] = frozenset(),
    link: Callable[[str], str] | None = None,
) -> Markup:
    """As `cloud_svg`, from a layout that was kept."""
    texts = []
    for rank, placed in enumerate(layout or PLACEHOLDER):
        classes = _tone(rank) + (" marked" if placed.word in marked else "")
        text = _text(placed, Markup('class="{}"').format(classes))
        if link and layout:
            # The word list beside a cloud serves the keyboard and screen readers.
            text = Markup('<a href="{}" tabindex="-1">{}</a>').format(link(placed.word), text)
        texts.append(text)
    label = "Word cloud: " + (", ".join(placed.word for placed in layout[:10]) or "no words")
    access = Markup('aria-hidden="true"' if link else 'role="img" aria-label="{}"').format(label)
    return Markup('<svg class="cloud" viewBox="0 0 {} {}" {}>{}</svg>').format(
        WIDTH, HEIGHT, access, Markup().join(texts)
    )


def cloud_file(words: Words) -> str:
    texts = [
        _text(placed, Markup('fill="{}"').format(INKS[_tone(rank)]))
        for rank, placed in enumerate(lay_out(words) or PLACEHOLDER)
    ]
    return str(
        Markup(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" width="{}" '
            'font-family="DejaVu Serif, Georgia, serif">'
            '<rect width="100%" height="100%" fill="{}"/>'
            '<g transform="translate({} {})">{}</g></svg>'
        ).format(*FRAME, 4 * FRAME[0], PAPER, BORDER, BORDER, Markup().join(texts))
    )


def cloud_png(words: Words) -> bytes:
    image = Image.new("RGB", (FRAME[0] * PNG_SCALE, FRAME[1] * PNG_SCALE), PAPER)
    draw = ImageDraw.Draw(image)
    for rank, placed in enumerate(lay_out(words) or PLACEHOLDER):
        text = shortened(placed.word)
        file = _font_for(text)
        fit = min(placed.width / max(font(placed.size, file).getlength(text), 1), 1)
        sized = font(max(int(placed.size * fit * PNG_SCALE), 1), file)
        at = ((BORDER + placed.middle) * PNG_SCALE, (BORDER + placed.baseline) * PNG_SCALE)
        draw.text(at, text, INKS[_tone(rank)], sized, anchor="ms")
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def _tone(rank: int) -> str:
    return "lead" if rank < 3 else "main" if rank < 12 else "minor"


def _text(placed: Placed, paint: Markup) -> Markup:
    # textLength holds a word to its place in any font. Other scripts keep their own shaping.
    is_ours = layout.is_in_font(placed.word)
    fit = f'textLength="{placed.width:.0f}" lengthAdjust="spacingAndGlyphs"' if is_ours else ""
    return Markup('<text x="{}" y="{}" font-size="{}" text-anchor="middle" {} {}>{}</text>').format(
        placed.middle, placed.baseline, placed.size, Markup(fit), paint, shortened(placed.word)
    )


@lru_cache(maxsize=1024)
def _font_for(text: str) -> Path | None:
    """A font of this machine that has the letters; None stands for our own."""
    if layout.is_in_font(text):
        return None
    from matplotlib import font_manager, ft2font

    for file in sorted(
        font_manager.findSystemFonts(), key=lambda name: ("Regular" not in name, name)
    ):
        with suppress(RuntimeError):  # FreeType cannot open every file among the fonts
            face = ft2font.FT2Font(file)
            if all(face.get_char_index(ord(letter)) for letter in text):
                return Path(file)
    raise UnavailableError(
        f"The server has no font for “{text}”. Download the cloud as SVG, "
        "or ask the operator to install the Noto fonts."
    )
