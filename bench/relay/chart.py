"""Draws figures as SVG panels side by side on logarithmic axes."""

import math

PANEL_WIDTH, HEIGHT = 320, 330
LEFT, RIGHT, TOP, BOTTOM = 46, 18, 36, 230
COLOURS = {"gatherd": "#1f6feb", "baseline": "#cf222e", "floor": "#6e7781", "release": "#bf8700"}


class Axis:
    """From and to round numbers, with a tick at each between."""

    def __init__(self, values, start, end):
        steps = (1, 3) if max(values) / min(values) > 200 else (1, 2, 5)
        rounds = [step * 10.0**power for power in range(-3, 7) for step in steps]
        low = max(number for number in rounds if number <= min(values))
        high = min(number for number in rounds if number >= max(values) and number > low)
        self.ticks = [number for number in rounds if low <= number <= high]
        self.start, self.end = start, end

    def __call__(self, value):
        share = math.log(value / self.ticks[0]) / math.log(self.ticks[-1] / self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def text(x, y, words, anchor="middle", extra=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{extra}>{words}</text>'


def stroke(name):
    dashes = ' stroke-dasharray="5 3"' if "," in name else ""
    return f'fill="none" stroke="{COLOURS[name.split(",")[0]]}" stroke-width="2"{dashes}'


def panel(title, series, caption):
    """`series` maps a name to (x, value) points. A name with a comma is drawn dashed."""
    series = {name: [point for point in points if point[1] > 0] for name, points in series.items()}
    every = [point for points in series.values() for point in points]
    x = Axis([at for at, _ in every], LEFT, PANEL_WIDTH - RIGHT)
    y = Axis([value for _, value in every], BOTTOM, TOP)
    middle = (x.start + x.end) / 2
    yield text(middle, 20, title, extra=' font-weight="bold" font-size="13"')
    yield text(middle, BOTTOM + 32, caption)
    for tick in x.ticks:
        yield f'<path d="M{x(tick)} {TOP}V{BOTTOM}" stroke="#e4e7eb"/>'
        yield text(x(tick), BOTTOM + 15, f"{tick:g}")
    for tick in y.ticks:
        yield f'<path d="M{x.start} {y(tick)}H{x.end}" stroke="#e4e7eb"/>'
        yield text(LEFT - 6, y(tick) + 4, f"{tick:g}", "end")
    for row, (name, points) in enumerate(series.items()):
        places = [(x(at), y(value)) for at, value in points]
        yield f'<polyline points="{" ".join(f"{a},{b}" for a, b in places)}" {stroke(name)}/>'
        for a, b in places:
            yield f'<circle cx="{a}" cy="{b}" r="2.5" fill="{COLOURS[name.split(",")[0]]}"/>'
        key_y = BOTTOM + 52 + 16 * row
        yield f'<path d="M{LEFT} {key_y - 4}h24" {stroke(name)}/>'
        yield text(LEFT + 30, key_y, name, "start")


def draw(panels, caption):
    """`panels` maps a title to its series. `caption` names the x axis."""
    width = PANEL_WIDTH * len(panels)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {HEIGHT}" width="{width}"'
        ' font-family="sans-serif" font-size="11" fill="#24292f">',
        f'<rect width="{width}" height="{HEIGHT}" fill="white"/>',
    ]
    for index, (title, series) in enumerate(panels.items()):
        lines += [
            f'<g transform="translate({index * PANEL_WIDTH})">',
            *panel(title, series, caption),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>", ""])
