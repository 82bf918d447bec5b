"""Measures gatherd's relay against a baseline, a floor and a release, and prints Markdown tables."""

import argparse
import json
import os
import resource
import sys
import tempfile
from pathlib import Path

from report import Report
from rows import Rows
from runs import BENCH, ROOT, Failure, Runner

SHARED_MOTION = ROOT.parent / "shared/data/motion"

# The codec was tuned on these takes, so no figure is measured on them.
TUNING_TAKES = ("02_01", "02_04", "02_06", "02_07", "05_20", "13_14")


def link_untuned_clips(folder):
    for clip in SHARED_MOTION.glob("*.bvh"):
        if not any(take in clip.name for take in TUNING_TAKES):
            (folder / clip.name).symlink_to(clip)
    return folder


def read_arguments():
    rows = "\n".join(f"  {name:10}{getattr(Rows, name).__doc__}" for name in Rows.NAMES)
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=f"rows:\n{rows}\n\nexample: scripts/bench crowd --rounds 1\n\n"
        "It exits 1 if a target is missed or a run fails.",
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="all of them, if none is named")
    parser.add_argument("--seconds", type=int, default=5, help="to measure each run for (5)")
    parser.add_argument("--rounds", type=int, default=3, help="to take the median of (3)")
    parser.add_argument("--motion", type=Path, help="a folder of BVH clips (the untuned ones of ../shared/data/motion)")
    parser.add_argument(
        "--release", type=Path, metavar="DIR", help="the built source of a release, to compare with"
    )
    parser.add_argument("--out", type=Path, default=BENCH, help="for the results (build/bench)")
    arguments = parser.parse_args()
    for name in set(arguments.rows) - set(Rows.NAMES):
        parser.error(f"there is no row {name}; there are {', '.join(Rows.NAMES)}")
    if arguments.seconds < 1 or arguments.rounds < 1:
        parser.error("--seconds and --rounds take 1 or more")
    if arguments.motion and not any(arguments.motion.glob("*.bvh")):
        parser.error(f"{arguments.motion} has no BVH clips")
    if arguments.release:
        arguments.release = arguments.release.resolve()
        if not (arguments.release / "build/bin/gatherd").exists():
            parser.error(f"{arguments.release} has no build/bin/gatherd; run make there")
    return arguments


def main(scratch):
    arguments = read_arguments()
    if not arguments.motion and SHARED_MOTION.is_dir():
        arguments.motion = link_untuned_clips(scratch)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    arguments.out.mkdir(parents=True, exist_ok=True)
    report = Report()
    common = sorted(os.sched_getaffinity(0)), arguments.seconds, arguments.motion
    release = arguments.release and Runner(*common, arguments.release)
    rows = Rows(Runner(*common), release, report, arguments.rounds, arguments.out)
    if not arguments.motion:
        report.progress("there is no motion capture, so the bots make up their own")
    for name in arguments.rows or Rows.NAMES:
        try:
            getattr(rows, name)()
        except Failure as failure:
            report.progress(str(failure))
            report.target(f"{name}: runs that failed", 1, "≤", 0)
    all_met = report.finish()
    (arguments.out / "results.md").write_text("\n".join(report.lines) + "\n", encoding="utf-8")
    (arguments.out / "runs.json").write_text(json.dumps(rows.results, indent=1), encoding="utf-8")
    return 0 if all_met else 1


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as name:
            sys.exit(main(Path(name)))
    except Failure as reason:
        sys.exit(f"scripts/bench: {reason}")
    except KeyboardInterrupt:
        sys.exit(130)
