"""Measuring, wrapping and rendering text, in pixels."""

import re
from bisect import bisect_right
from functools import lru_cache

import pygame

from game.ui.fonts import font, has_glyph, system_font_with
from game.ui.theme import FORMULA, Colour

# Inter's γ reads as y and it lacks some mathematics, so DejaVu sets these wherever they stand.
_MATHEMATICS = re.compile(r"[\u0370-\u03ff\u1d00-\u1dbf\u2070-\u209f\u2200-\u22ff\u2c7c]")
# SDL_ttf refuses a null, and would break the line at the others or leave a gap.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_PLAIN_OR_OTHER = re.compile(r"([ -~]+)|(.)", re.DOTALL)
_LONGEST = 400
_LONGEST_WORD = 24  # anything longer, such as a path, may be broken between lines


def runs(text: str, name: str, pixels: int) -> list[tuple[str, pygame.Font]]:
    """The text in pieces, each with the font that sets it."""
    pieces: list[tuple[str, str]] = []
    for plain, other in _PLAIN_OR_OTHER.findall(text[:_LONGEST]):
        shown, face = (plain, name) if plain else _setting(other, name)
        if pieces and pieces[-1][1] == face:
            shown = pieces.pop()[0] + shown
        pieces.append((shown, face))
    return [(shown, font(face, pixels)) for shown, face in pieces]


@lru_cache(maxsize=8192)
def _setting(character: str, name: str) -> tuple[str, str]:
    """What to draw, and in which font. A character that none has is spelled out as its code."""
    if character in "\t\n":
        return " ", name
    if not _UNPRINTABLE.match(character):
        is_mathematics = _MATHEMATICS.match(character) and not name.startswith("DejaVu")
        ours = (FORMULA.font, name) if is_mathematics else (name, FORMULA.font)
        own = next((face for face in ours if has_glyph(face, character)), None)
        if face := own or system_font_with(character):
            return character, face
    return character.encode("unicode_escape").decode(), name


@lru_cache(maxsize=8192)
def width(text: str, name: str, pixels: int) -> int:
    return sum([_run_width(run, face) for run, face in runs(text, name, pixels)])


@lru_cache(maxsize=8192)
def _run_width(run: str, face: pygame.Font) -> int:
    return face.size(run)[0]


@lru_cache(maxsize=8192)
def _rise(character: str, face: pygame.Font) -> int:
    """A glyph that rises above the font's ascent pushes its whole run down."""
    return max([face.get_ascent(), *(glyph[3] for glyph in face.metrics(character) if glyph)])


def render(text: str, name: str, pixels: int, colour: Colour) -> pygame.Surface:
    """One line, with its baseline at `baseline(pixels)` whatever the fonts."""
    line = pygame.Surface((width(text, name, pixels), round(pixels * 1.5)), pygame.SRCALPHA)
    x = 0
    for run, face in runs(text, name, pixels):
        if _run_width(run, face):
            letters = face.render(run, True, colour)
            rise = max([_rise(character, face) for character in set(run)])
            line.blit(letters, (x, baseline(pixels) - rise))
            x += letters.width
    return line


def baseline(pixels: int) -> int:
    return round(pixels * 1.1)


@lru_cache(maxsize=1024)
def wrapped(text: str, name: str, pixels: int, room: int) -> tuple[str, ...]:
    lines = []
    for paragraph in text.split("\n"):
        if len(paragraph) <= _LONGEST and width(paragraph, name, pixels) <= room:
            lines.append(paragraph.lstrip(" "))  # which saves measuring it word by word
            continue
        line = ""
        for word in paragraph.split(" "):
            longer = f"{line} {word}" if line else word
            if line and width(longer, name, pixels) > room:
                lines.append(line)
                longer = word
            line = longer
            may_break = len(word) > _LONGEST_WORD
            while may_break and len(line) > (fit := _fitting(line, name, pixels, room)):
                lines.append(line[:fit])
                line = line[fit:]
        lines.append(line)
    return tuple(lines)


def _fitting(text: str, name: str, pixels: int, room: int) -> int:
    """How many of its characters fit, and at least one."""
    lengths = range(1, min(len(text), _LONGEST) + 1)
    return max(1, bisect_right(lengths, room, key=lambda n: width(text[:n], name, pixels)))


@lru_cache(maxsize=1024)
def elided(text: str, name: str, pixels: int, room: int) -> str:
    kept = min(len(text), _LONGEST, 4 * room // pixels)
    while kept > 0 and width(text[:kept] + "…", name, pixels) > room:
        kept -= 1 + kept // 40
    return text[:kept].rstrip() + "…"
