"""Prints results as Markdown tables, and keeps the score against the targets."""

import operator
import sys
from statistics import median

# A heading, and how to write a result's figure. A result that lacks it gets an empty cell.
COLUMNS = {
    "players": "{bots:,.0f}",
    "server CPU": "{cpu:.1%}",
    "µs a pose": "{usPerPose:.3f}",
    "poses/s": "{posesPerS:,.0f}",
    "nearest Hz": "{nearestHz:.1f}",
    "farthest Hz": "{farthestHz:.1f}",
    "age p50": "{p50:.1f}",
    "age p99": "{p99:.1f}",
    "kbit/s": "{kbitPerS:,.0f}",
    "errorMm p50": "{errorP50:.1f}",
    "p99": "{errorP99:.0f}",
    "MiB": "{mebibytes:.0f}",
    "bots' CPU": "{botCpu:.0%}",
}
TESTS = {"≤": operator.le, "≥": operator.ge, "<": operator.lt}


def median_of(results):
    """Figure by figure, but for faults, where the worst counts."""
    numbers = [name for name, value in results[0].items() if isinstance(value, (int, float))]
    merged = {**results[0], **{name: median(run[name] for run in results) for name in numbers}}
    for name, worst in (("errors", max), ("connected", min), ("ticks_late_total", max)):
        if name in merged:
            merged[name] = worst(run[name] for run in results)
    return merged


def cell(pattern, result):
    try:
        return pattern.format(kbitPerS=result["bytesPerClientPerSecond"] * 8 / 1000, **result)
    except KeyError:
        return ""


class Report:
    def __init__(self):
        self.lines = []
        self.targets = []

    def say(self, line):
        self.lines.append(line)
        print(line, flush=True)

    def progress(self, words):
        print(f"  {words}", file=sys.stderr, flush=True)

    def table(self, title, rows):
        widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
        self.say(f"\n## {title}\n")
        for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
            self.say("| " + " | ".join(map(str.ljust, row, widths)) + " |")

    def results(self, title, named_results):
        rows = [
            [name, *(cell(pattern, result) for pattern in COLUMNS.values())]
            for name, result in named_results
        ]
        self.table(title, [["", *COLUMNS], *rows])

    def target(self, what, value, test, bound):
        verdict = "met" if TESTS[test](value, bound) else "MISSED"
        self.targets.append([what, f"{value:.4g}", f"{test} {bound:g}", verdict])

    def finish(self):
        """Returns whether every target was met."""
        if self.targets:
            self.table("Targets", [["", "measured", "target", ""], *self.targets])
        return all(target[-1] == "met" for target in self.targets)
