"""The rows of the benchmark. What a row compares, it runs in turn, round after round."""

import time
from statistics import mean

import camps
import chart
from report import median_of
from runs import BENCH, ROOT, Link, Variant, cpu_seconds, resident_bytes

CROWD = 1000
CALLS_WORLD = ROOT / "bench/calls"
CALLS_PER_S = 20_500  # a little over the target, since the answers in a window vary
LEAN_KBIT_PER_S = 720  # with IP and UDP headers, which the figures leave out
SETTLE = ["--warmup", 6]  # a million first entries are self-contained, and take seconds
CURVE = (16, 50, 100, 250, 500, 1000, 1500)
BASELINE_CURVE = (16, 40, 60, 70, 80, 90, 100, 110, 120)
COLYSEUS_CURVE = (16, 40, 80, 120, 160, 200)
COLYSEUS_HZ_MIN = 28
STEAL_MAX = 0.1  # of a core; a run that lost more is made again
ATTEMPTS = 3

WEBSOCKET = Variant("WebSocket", websocket=True)
NO_RECEIVE_OFFLOAD = Variant("AES, no receive offload", receive_offload=False)
VARIANTS = (
    NO_RECEIVE_OFFLOAD,
    Variant("AES, no offloads", send_offload=False, receive_offload=False),
    Variant("ChaCha, offloads", cipher="chacha"),
)
SLOW_LINK = Link("500 kbit/s", delay_ms=10, kbit_per_s=500)
FAR_LINK = Link("100 ms round trip, 2% loss", loss_percent=2, delay_ms=50)
LINKS = (
    Link("clean"),
    Link("5% loss", loss_percent=5),
    Link("100 ± 30 ms each way", delay_ms=100, jitter_ms=30),
)
PICTURE_CROWD = 300
PICTURE_BUDGETS = (125, 250, 500, 700, 1000, 2000)


def faults(result):
    return result["bots"] - result["connected"] + result["errors"]


def kbit_per_s(result):
    return result["bytesPerClientPerSecond"] * 8 / 1000


def holds(result):
    return result["nearestHz"] >= 28 and result["p99"] <= 40 and faults(result) == 0


class Rows:
    """Each method named in NAMES is a row."""

    NAMES = (
        "crowd",
        "room",
        "groups",
        "picture",
        "spread",
        "gather",
        "market",
        "calls",
        "scripted",
        "churn",
        "idle",
        "variants",
        "websocket",
        "colyseus",
        "links",
        "overload",
        "sizing",
        "curve",
    )

    def __init__(self, runner, release, report, rounds, out):
        self.runner = runner
        self.release = release  # the runner of a release to compare with, or None
        self.report = report
        self.rounds = rounds
        self.out = out
        self.baselines = {}
        self.results = []

    def _run(self, name, start, *arguments, **options):
        for _ in range(ATTEMPTS):
            result = start(*arguments, **options)
            self.report.progress(
                f"{name}, {result['bots']} players: {result['cpu']:.1%} of a core, {result['steal']:.0%} stolen"
            )
            if result["steal"] <= STEAL_MAX:
                break
        self.results.append({"name": name, **result})
        return result

    def _load(self, *arguments, **options):
        return self._run("gatherd", self.runner.load, *arguments, **options)

    def _both(self, *arguments, **options):
        """Named runs of gatherd and then of the release, if there is one."""
        runs = [("gatherd", self._load(*arguments, **options))]
        if self.release:
            runs.append(("release", self._run("release", self.release.load, *arguments, **options)))
        return runs

    def _floor(self, *arguments, **options):
        return self._run("floor", self.runner.floor, *arguments, **options)

    def _baseline(self, count):
        return self._run("baseline", self.runner.baseline, count)

    def _baseline_limit(self):
        """The largest crowd that the baseline holds. The search ends at two failures in a row."""
        limit, failures = BASELINE_CURVE[0], 0
        for count in BASELINE_CURVE:
            if count not in self.baselines:
                self.baselines[count] = self._baseline(count)
            limit, failures = (count, 0) if holds(self.baselines[count]) else (limit, failures + 1)
            if failures == 2:
                break
        return limit

    def _baseline_held(self, limit):
        """A run of the largest crowd, up to the limit, that the baseline holds just now."""
        for count in reversed(BASELINE_CURVE[: BASELINE_CURVE.index(limit) + 1]):
            result = self._baseline(count)
            if holds(result):
                break
        return result

    def crowd(self):
        """1,000 players in one place, beside the floor, the baseline and the release; joining and memory"""
        limit = self._baseline_limit()
        rounds, baselines = [], []
        for _ in range(self.rounds):
            ours, *release = (run for _, run in self._both(CROWD, flags=SETTLE))
            lean = self._load(
                CROWD, settings=[f"Network:uClientKbps={LEAN_KBIT_PER_S}"], flags=SETTLE
            )
            floors = self._floor(ours), self._floor(ours, receives=True)
            rounds.append((ours, lean, *floors, *release))
            baselines.append(self._baseline_held(limit))
        ours, lean, floor, both_ways, *release = map(median_of, zip(*rounds))
        # Its limit may differ between rounds, so one whole run stands for it.
        baseline = sorted(baselines, key=lambda run: run["usPerPose"])[(self.rounds - 1) // 2]
        self.report.results(
            "A crowd",
            [
                ("gatherd", ours),
                (f"gatherd, uClientKbps={LEAN_KBIT_PER_S}", lean),
                *(("release", run) for run in release),
                ("floor", floor),
                ("floor that also receives", both_ways),
                ("baseline, at its limit", baseline),
            ],
        )
        target = self.report.target
        target("crowd: nearest Hz", ours["nearestHz"], "≥", 28)
        target("crowd: farthest Hz", ours["farthestHz"], "≥", 2)
        target("crowd: age p99, ms", ours["p99"], "≤", 40)
        target("crowd: kbit/s a client", kbit_per_s(ours), "≤", 975)
        target("lean crowd: kbit/s a client", kbit_per_s(lean), "≤", 700)
        target("lean crowd: nearest Hz", lean["nearestHz"], "≥", 28)
        target("lean crowd: farthest Hz", lean["farthestHz"], "≥", 2)
        for run in release:
            target("lean crowd: CPU over the release's", lean["cpu"] / run["cpu"], "≤", 1)
        target("crowd: dropped or wrong", faults(ours), "≤", 0)
        target(
            "crowd: baseline's CPU a pose over ours",
            baseline["usPerPose"] / ours["usPerPose"],
            "≥",
            15,
        )
        target("crowd: CPU over the floor's", ours["cpu"] / floor["cpu"], "≤", 1.4)
        target("crowd: resident KiB a player", ours["resident"] / CROWD / 1024, "≤", 64)
        target("crowd: seconds for all to join", ours["joinSeconds"], "≤", 3)

    def room(self):
        """16 players"""
        rounds = [self._both(16) for _ in range(self.rounds)]
        medians = [(side[0][0], median_of([run for _, run in side])) for side in zip(*rounds)]
        self.report.results("A small room", medians)
        runs = [sides[0][1] for sides in rounds]
        missing = sum(run["samplePosesExpected"] - run["samplePosesReceived"] for run in runs)
        self.report.target("room: poses not delivered", missing, "≤", 0)
        self.report.target("room: age p99, ms", medians[0][1]["p99"], "≤", 10)
        self.report.target("room: kbit/s", kbit_per_s(medians[0][1]), "≤", 200)

    def groups(self):
        """240 players in groups of 20: on a clean link and a far one, with noise, with fingers"""
        group = {"count": 240, "scenario": "spread", "settings": camps.SETTINGS}
        clean = self._both(**group)
        far = self._both(**group, link=FAR_LINK)
        results = clean + [(f"{name}, {FAR_LINK.name}", run) for name, run in far]
        results += [(f"{name}, fingers", run) for name, run in self._both(**group, flags=["--fingers"])]
        results.append(("gatherd, noise", self._load(**group, flags=["--noise"])))
        self.report.results("Groups of 20", results)
        ours = clean[0][1]
        missing = ours["samplePosesExpected"] - ours["samplePosesReceived"]
        self.report.target("groups: poses not delivered", missing, "≤", 0)
        self.report.target("groups: kbit/s", kbit_per_s(ours), "≤", 175)
        self.report.target("groups on a far link: kbit/s", kbit_per_s(far[0][1]), "≤", 220)

    def picture(self):
        """the error of what is shown against the traffic, among 300, with a chart"""
        sides = {"gatherd": self.runner, **({"release": self.release} if self.release else {})}
        runs = {name: side.picture(PICTURE_CROWD, PICTURE_BUDGETS) for name, side in sides.items()}
        self.results.append({"name": "picture", **runs})
        ends = [band["toM"] for band in runs["gatherd"][0]["bands"]]
        titles = [f"{start} to {end} m" for start, end in zip([0, *ends], ends)]
        table = [["", "budget", "kbit/s", *titles]]
        for name, viewers in runs.items():
            for budget, viewer in zip(PICTURE_BUDGETS, viewers):
                errors = [f"{band['p50']:.1f} / {band['p99']:.0f}" for band in viewer["bands"]]
                table.append([name, str(budget), str(viewer["kbitPerS"]), *errors])
        self.report.table("The worst joint's error in mm, p50 / p99", table)

        def lines(band):
            return {
                name + suffix: [(each["kbitPerS"], each["bands"][band][share]) for each in viewers]
                for name, viewers in runs.items()
                for suffix, share in (("", "p50"), (", p99", "p99"))
            }

        panels = {f"Error at {title}, mm": lines(band) for band, title in enumerate(titles)}
        self._save_chart("picture.svg", chart.draw(panels, "kbit/s to the viewer"))

    def _save_chart(self, name, drawing):
        (self.out / name).write_text(drawing, encoding="utf-8")
        self.report.progress(f"drew {self.out / name}")

    def spread(self):
        """250 and 2,500 players in groups of 20"""
        rounds = [
            [self._load(count, "spread", settings=camps.SETTINGS) for count in (250, 2500)]
            for _ in range(self.rounds)
        ]
        few, many = map(median_of, zip(*rounds))
        self.report.results("Groups", [("gatherd", few), ("gatherd", many)])
        self.report.target("spread: nearest Hz at 2,500", many["nearestHz"], "≥", 28)
        self.report.target("spread: dropped or wrong", faults(many), "≤", 0)
        self.report.target(
            "spread: CPU a player over that at 250", many["cpu"] / 10 / few["cpu"], "≤", 1.1
        )
        self.report.target("spread: resident KiB a player", many["resident"] / 2500 / 1024, "≤", 64)

    def _work(self, scenario, title, seconds):
        ours = self._load(
            2000,
            scenario,
            flags=["--groups"],
            content=camps.write(BENCH / "camps"),
            settings=camps.SETTINGS,
            seconds=seconds,
        )
        self.report.results(title, [("gatherd", ours)])
        self.report.say(
            f"\n{ours['yields_total']:.0f} yields and {ours['commits_total']:.0f} commits a second."
        )
        late = ours["ticks_late_total"] * ours["window"]
        self.report.target(f"{scenario}: late ticks", late, "≤", 0)
        self.report.target(f"{scenario}: dropped or wrong", faults(ours), "≤", 0)
        return ours

    def gather(self):
        """2,000 players at work, in groups"""
        self._work("gather", "Gathering", 3 * self.runner.seconds)

    def market(self):
        """2,000 players who gather, craft, shop and trade, in groups"""
        ours = self._work("market", "Market", 12 * self.runner.seconds)
        self.report.say(
            f"In all, {ours['crafts']} crafts, {ours['sales']} sales, "
            f"{ours['purchases']} purchases and {ours['trades'] // 2} trades."
        )

    def _calls(self, title, count, flags, settings=()):
        runs = [
            self._load(count, flags=flags, settings=settings, content=CALLS_WORLD)
            for _ in range(self.rounds)
        ]
        ours = median_of(runs)
        ours["errors"] += sum(run["callsUnanswered"] for run in runs)
        self.report.results(title, [("gatherd", ours)])
        self.report.say(
            f"\n{ours['calls'] / ours['seconds']:,.0f} calls a second, answered in "
            f"{ours['callP50Ms']:.1f} ms, and {ours['callP99Ms']:.1f} ms at p99."
        )
        return ours

    def calls(self):
        """20,000 script calls a second, each an exchange that is on disk before its answer"""
        # A packet costs more than the call in it, so both cases are shown.
        self._calls("Calls, each in its own packet", 500, ["--calls", 7000, "--no-poses"])
        ours = self._calls(
            "Calls, about seven to a packet",
            100,
            ["--calls", CALLS_PER_S, "--no-poses"],
            ["Scripts:uMaxCallsPerSecond=500"],
        )
        self.report.target("calls: a second", ours["calls"] / ours["seconds"], "≥", 20_000)
        self.report.target("calls: p99, ms", ours["callP99Ms"], "<", 30)
        self.report.target("calls: refused, unanswered or dropped", faults(ours), "≤", 0)

    def scripted(self):
        """The crowd of 1,000, beside 1,000 calls a second and 200 moving objects"""
        flags = ["--calls", 1025, "--objects", 200]
        ours = self._calls("A crowd with calls and objects", CROWD, flags)
        target = self.report.target
        target("scripted: calls a second", ours["calls"] / ours["seconds"], "≥", 1000)
        target("scripted: Hz of near objects", ours["nearObjectHz"], "≥", 20)
        target("scripted: nearest Hz", ours["nearestHz"], "≥", 28)
        target("scripted: farthest Hz", ours["farthestHz"], "≥", 2)
        target("scripted: age p99, ms", ours["p99"], "≤", 40)
        target("scripted: dropped or wrong", faults(ours), "≤", 0)

    def churn(self):
        """300 players who join, leave and use doors; memory over time"""
        ours = self._load(
            300,
            "churn",
            seconds=12 * self.runner.seconds,
            watch=lambda server: resident_bytes(server.pid),
        )
        sizes = ours["watched"]
        quarters = [mean(sizes[len(sizes) * i // 4 : len(sizes) * (i + 1) // 4]) for i in range(4)]
        self.report.results("Churn", [("gatherd", ours)])
        self.report.say(
            f"\n{ours['joins']} joins and {ours['doors']} doors in {ours['seconds']:.0f} s. Resident MiB by quarter: {', '.join(f'{size / 2**20:.1f}' for size in quarters)}."
        )
        self.report.target(
            "churn: memory, last quarter over third", quarters[3] / quarters[2], "≤", 1.02
        )
        self.report.target("churn: errors", ours["errors"], "≤", 0)

    def idle(self):
        """no players"""
        with self.runner.gatherd() as server:
            before = cpu_seconds(server.pid)
            time.sleep(self.runner.seconds)
            share = (cpu_seconds(server.pid) - before) / self.runner.seconds
        self.report.target("idle: % of a core", share * 100, "<", 0.5)

    def variants(self):
        """the crowd without offloads, with ChaCha, with fingers and on stock ENet"""
        results = []
        for variant in VARIANTS:
            ours = self._load(CROWD, variant=variant)
            results += [(variant.name, ours), ("its floor", self._floor(ours, variant))]
        results.append(("with fingers", self._load(CROWD, flags=["--fingers"])))
        results += [
            ("stock ENet", self._load(count, variant=Variant(lane=False))) for count in (300, CROWD)
        ]
        self.report.results("Other ways to travel", results)

    def websocket(self):
        """1,000 players in one place, all on WebSockets"""
        runs = [self._load(CROWD, variant=WEBSOCKET, flags=SETTLE) for _ in range(self.rounds)]
        ours = median_of(runs)
        self.report.results("A crowd on WebSockets", [("gatherd", ours)])
        self.report.target("websocket: nearest Hz", ours["nearestHz"], "≥", 28)
        self.report.target("websocket: dropped or wrong", faults(ours), "≤", 0)

    def colyseus(self):
        """the largest room that Colyseus holds, beside gatherd on WebSockets; it needs Node.js 22"""
        rooms = [self._run("Colyseus", self.runner.colyseus, COLYSEUS_CURVE[0])]
        for count in COLYSEUS_CURVE[1:]:
            room = self._run("Colyseus", self.runner.colyseus, count)
            # Its ages are not held against it: a pose always waits for the next patch.
            if room["nearestHz"] < COLYSEUS_HZ_MIN or faults(room) > 0:
                break
            rooms.append(room)
        theirs = rooms[-1]
        same = self._load(theirs["bots"], variant=WEBSOCKET)
        crowd = self._load(CROWD, variant=WEBSOCKET, flags=SETTLE)
        runs = [("Colyseus", run) for run in rooms] + [("gatherd", same), ("gatherd", crowd)]
        self.report.results("Colyseus, and gatherd on WebSockets", runs)
        self.report.say(f"\nIn the same room, a pose costs Colyseus {theirs['usPerPose'] / same['usPerPose']:.1f} times as much.")
        ratio = theirs["usPerPose"] / crowd["usPerPose"]
        self.report.target("colyseus: its CPU a pose over our crowd's", ratio, "≥", 10)

    def links(self):
        """100 players behind loss, delay and a slow link"""
        flags = ["--warmup", 5]  # for the budgets to settle
        results = [(link.name, self._load(100, link=link, flags=flags)) for link in LINKS]
        slow = self._both(100, link=SLOW_LINK, flags=flags)
        results += [(f"{SLOW_LINK.name}, {name}", run) for name, run in slow]
        self.report.results("Bad links", results)
        self.report.target("slow link: age p99, ms", slow[0][1]["p99"], "≤", 80)

    def overload(self):
        """2,000 players in one place, and the console meanwhile"""
        runs = self._both(2000, flags=SETTLE, watch=lambda server: server.console_ms())
        self.report.results("Overload", runs)
        ours = runs[0][1]
        self.report.target("overload: nearest Hz", ours["nearestHz"], "≥", 28)
        self.report.target("overload: farthest Hz", ours["farthestHz"], "≥", 2)
        self.report.target(
            "overload: slowest console answer, ms", max(ours["watched"], default=0), "≤", 100
        )
        self.report.target("overload: dropped or wrong", faults(ours), "≤", 0)

    def sizing(self):
        """300 players, without the receive offload that only loopback gives"""
        cases = (
            ("one crowd", "crowd", []),
            ("one crowd, uClientKbps=300", "crowd", ["Network:uClientKbps=300"]),
            ("groups of 20", "spread", camps.SETTINGS),
        )
        results = [
            (name, self._load(300, scenario, NO_RECEIVE_OFFLOAD, settings=settings))
            for name, scenario, settings in cases
        ]
        self.report.results("A small server", results)

    def curve(self):
        """cost, rate and age against the number of players, with a chart"""
        self._baseline_limit()
        runs = {"gatherd": [], "baseline": list(self.baselines.values()), "floor": []}
        for count in CURVE:
            runs["gatherd"].append(self._load(count))
            runs["floor"].append(self._floor(runs["gatherd"][-1]))
        self.report.results(
            "From a room to a crowd", [(name, run) for name in runs for run in runs[name]]
        )

        def line(name, figure):
            return [(run["bots"], run[figure]) for run in runs[name]]

        drawing = chart.draw(
            {
                "Server CPU a delivered pose, µs": {name: line(name, "usPerPose") for name in runs},
                "Poses a second from each sender": {
                    "gatherd": line("gatherd", "nearestHz"),
                    "gatherd, farthest": line("gatherd", "farthestHz"),
                    "baseline": line("baseline", "nearestHz"),
                },
                "Age of the nearest at p99, ms": {
                    name: line(name, "p99") for name in ("gatherd", "baseline")
                },
            },
            "players in one place",
        )
        self._save_chart("performance.svg", drawing)
