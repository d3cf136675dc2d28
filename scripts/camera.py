"""Pictures of a running Textual app, drawn a cell at a time as a good terminal draws them.

A browser showing Textual's SVG leaves gaps in borders and lets text drift off the grid. Here every character
is placed in its own cell, and lines and blocks are geometry, so they always join.
"""

import subprocess
from collections import Counter
from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import split_graphemes
from rich.color import blend_rgb
from rich.style import Style

FAMILY = "JetBrains Mono"
CORNERS = {"╭": (1, 1), "╮": (-1, 1), "╰": (1, -1), "╯": (-1, -1)}
# Left, top, right and bottom, in eighths of a cell.
BLOCKS = {"▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8)}
BLOCKS |= {block: (0, 7 - n, 8, 8) for n, block in enumerate("▁▂▃▄▅▆▇█")}
BLOCKS |= {block: (0, 0, 1 + n, 8) for n, block in enumerate("▏▎▍▌▋▊▉")}
# The sides that a character's arms reach: left, up, right and down. One arm in each cell makes dashes.
ARMS = {"─": "lr", "━": "lr", "│": "ud", "┃": "ud", "├": "urd", "┤": "lud", "┴": "lur", "┄": "l"}
ARMS |= dict(zip("╴╵╶╷", "lurd", strict=True))
ARMS |= {"┏": "rd", "┓": "ld", "┗": "ur", "┛": "lu"}
HEAVY = "━┃┏┓┗┛"
SHADES = 6
"""Levels of ink at a letter's edge: few, so that a whole picture fits an exact palette."""
FINE = 4
"""Curves are drawn this many times too large, then shrunk, to smooth them."""


class Camera:
    """`scale` is pixels to a point: 2 suits a dense display."""

    def __init__(self, scale=2):
        self.scale = scale
        self.width, self.height = 9 * scale, 20 * scale
        self._shapes = {}

    def picture(self, app, terminal=None):
        """The screen, with a margin. `terminal` is the rich TerminalTheme that supplies ANSI colours."""
        terminal = terminal or app.ansi_theme
        update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
        rows = [[segment for strip in line for segment in strip] for line in update.strips]
        page = _colours(rows[0][0].style or Style(), terminal)[1]
        size = (app.size.width + 2) * self.width, (len(rows) + 1) * self.height
        image = Image.new("RGB", size, page)
        for number, row in enumerate(rows):
            x, y = self.width, number * self.height + self.height // 2
            for text, style, _ in row:
                x = self._write(image, x, y, text, style or Style(), terminal)
        return image

    def caption(self, image, keys, words, colours):
        """The picture over a band that shows the keys just pressed. `colours` are band, key and words."""
        band, bright, muted = colours
        taller = Image.new("RGB", (image.width, image.height + 2 * self.height), band)
        taller.paste(image)
        draw, font = ImageDraw.Draw(taller), _font(True, False, "a", 15 * self.scale)
        x, middle, half = 2 * self.width, image.height + self.height, self.height * 0.65
        for key in keys:
            right = x + (len(key) + 2) * self.width
            draw.rounded_rectangle((x, middle - half, right, middle + half), 5 * self.scale, bright)
            draw.text(((x + right) / 2, middle), key, band, font, "mm")
            x = right + self.width
        draw.text((x + self.width // 2, middle), words, muted, font, "lm")
        return taller

    def _write(self, image, x, y, text, style, terminal):
        ink, paper = _colours(style, terminal)
        for start, end, cells in split_graphemes(text)[0]:
            right = x + cells * self.width
            image.paste(paper, (x, y, right, y + self.height))
            if not text[start:end].isspace():
                image.paste(ink, (x, y), self._shape(text[start:end], bool(style.bold), bool(style.italic)))
            for wanted, depth in (style.underline, 17), (style.strike, 10):
                if wanted:
                    image.paste(ink, (x, y + depth * self.scale, right, y + (depth + 1) * self.scale))
            x = right
        return x

    def _shape(self, *glyph):
        if glyph not in self._shapes:
            self._shapes[glyph] = self._draw(*glyph)
        return self._shapes[glyph]

    def _draw(self, character, bold, italic):
        width, height, stroke = self.width, self.height, self.scale
        left, top = (width - stroke) // 2, (height - stroke) // 2
        mask = Image.new("L", (2 * width, height))
        if character in BLOCKS:
            edges = zip(BLOCKS[character], (width, height) * 2, strict=True)
            mask.paste(255, tuple(round(eighths * length / 8) for eighths, length in edges))
        elif character in ARMS:
            weight = stroke * (2 if character in HEAVY else 1)
            centre, sides = (left, top, left + weight, top + weight), (0, 0, width, height)
            for arm in ARMS[character]:
                mask.paste(255, tuple(sides[n] if "lurd"[n] == arm else centre[n] for n in range(4)))
        elif character in CORNERS:
            # One corner of a rounded box that runs out of the cell.
            (dx, dy), far = CORNERS[character], 4 * height
            xs = (left, far) if dx > 0 else (-far, left + stroke)
            ys = (top, far) if dy > 0 else (-far, top + stroke)
            box = (xs[0] * FINE, ys[0] * FINE, xs[1] * FINE - 1, ys[1] * FINE - 1)
            large = Image.new("L", (width * FINE, height * FINE))
            ImageDraw.Draw(large).rounded_rectangle(box, (left + stroke) * FINE, None, 255, stroke * FINE)
            mask = large.reduce(FINE)
        else:
            font = _font(bold, italic, character[0], 15 * self.scale)
            ImageDraw.Draw(mask).text((0, 15 * self.scale), character, 255, font, "ls")
        return mask.point(lambda level: round(level * SHADES / 255) * 255 // SHADES)


def in_one_palette(images):
    """The images in their commonest colours, unchanged; a rare shade becomes the nearest of those."""
    counts = Counter()
    for image in images:
        counts.update({colour: count for count, colour in image.getcolors(1 << 24)})
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for colour, _ in counts.most_common(255) for level in colour])
    return [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]


def _colours(style, terminal):
    ink = style.color.get_truecolor(terminal) if style.color else terminal.foreground_color
    paper = style.bgcolor.get_truecolor(terminal, False) if style.bgcolor else terminal.background_color
    ink = blend_rgb(ink, paper, 0.4) if style.dim else ink
    return (tuple(paper), tuple(ink)) if style.reverse else (tuple(ink), tuple(paper))


@cache
def _font(bold, italic, character, size):
    """The family's own face, or for a character that it lacks the nearest that fontconfig knows."""
    if character.isascii() and character != "a":
        return _font(bold, italic, "a", size)
    pattern = f"{FAMILY}{':bold' * bold}{':italic' * italic}:charset={ord(character):x}"
    found = subprocess.check_output(["fc-match", "--format=%{family}\n%{file}", pattern], text=True)
    family, path = found.split("\n")
    if character == "a" and FAMILY not in family:
        raise SystemExit(f"The font {FAMILY} is not installed.")
    return ImageFont.truetype(path, size)
