"""Draws the picture whose patches are the sample's one image set."""

from PIL import Image, ImageDraw

SIDE = 448
_OVERSAMPLING = 3
_UNIT = SIDE * _OVERSAMPLING / 100

Point = tuple[float, float]


class _Canvas:
    """A square of 100 by 100 units."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (SIDE * _OVERSAMPLING,) * 2)
        self._draw = ImageDraw.Draw(self.image)

    def polygon(self, colour: str, *corners: Point) -> None:
        self._draw.polygon([(x * _UNIT, y * _UNIT) for x, y in corners], fill=colour)

    def box(self, colour: str, left: float, top: float, right: float, bottom: float) -> None:
        self.polygon(colour, (left, top), (right, top), (right, bottom), (left, bottom))

    def oval(self, colour: str, centre: Point, half_width: float, half_height: float) -> None:
        x, y = centre
        bounds = (x - half_width, y - half_height, x + half_width, y + half_height)
        self._draw.ellipse([edge * _UNIT for edge in bounds], fill=colour)


def _sky(canvas: _Canvas) -> None:
    for y in range(70):
        canvas.box(f"rgb({120 + y * 3 // 2}, {178 + y * 4 // 5}, 238)", 0, y, 100, y + 1)
    canvas.oval("#ffd54a", (83, 15), 9, 9)
    for x, y, radius in [(14, 17, 5), (21, 13, 7), (29, 16, 6), (35, 18, 4), (22, 18, 5)]:
        canvas.oval("#ffffff", (x, y), radius * 1.2, radius * 0.8)


def _land(canvas: _Canvas) -> None:
    canvas.polygon("#76819b", (22, 64), (52, 24), (68, 46), (78, 36), (104, 64))
    canvas.polygon("#f4f6fb", (52, 24), (60, 35), (55, 33), (52, 37), (48, 33), (43.7, 35))
    canvas.oval("#79b356", (15, 78), 65, 22)
    canvas.oval("#93c663", (80, 92), 90, 33)
    canvas.oval("#4a97cf", (27, 89), 22, 7)


def _tree(canvas: _Canvas, x: float, ground: float, size: float) -> None:
    canvas.box("#6b4a2f", x - size / 7, ground - size * 1.6, x + size / 7, ground)
    for colour, right, up in [("#27693a", -0.5, 1.6), ("#2c7540", 0.5, 1.65), ("#35854a", 0, 2.2)]:
        canvas.oval(colour, (x + right * size, ground - up * size), size * 0.75, size * 0.7)


def _house(canvas: _Canvas) -> None:
    canvas.box("#f6ead0", 60, 66, 90, 86)
    canvas.box("#8a4a38", 81, 53, 85, 62)
    canvas.polygon("#c2452f", (56, 67), (75, 52), (94, 67))
    canvas.box("#5d3b27", 72, 74, 78, 86)
    for left in (63, 81):
        canvas.box("#3d6590", left, 71, left + 6, 78)
    canvas.polygon("#d9c59a", (72, 86), (78, 86), (80, 100), (66, 100))


def draw_landscape() -> Image.Image:
    """A house, three trees and a pond below a mountain."""
    canvas = _Canvas()
    _sky(canvas)
    _land(canvas)
    for x, ground, size in [(29, 66, 8), (12, 74, 10), (45, 76, 7)]:
        _tree(canvas, x, ground, size)
    _house(canvas)
    return canvas.image.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
