"""`gatherbot load` against a real server. Nothing here judges speed."""

import json
import os
import signal
import subprocess

from harness import BIN, DATA, PATIENCE_S, EndToEnd, needs_data, run, wait_until

FAST_WORLD = ["Gameplay:uTickMs=20", "Gameplay:fMaxSpeed=100"]


class Load(EndToEnd):
    def start_load(self, server, scenario, bots, seconds, *arguments):
        command = [BIN / "gatherbot", "load", "--server", server.address, "--scenario", scenario]
        command += ["--bots", str(bots), "--warmup", "0", *arguments]
        command += ["--seconds", str(seconds)] if seconds else ["--forever"]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self._end_later(process)
        return process

    def report_of(self, process):
        """The figures of a run that must have gone well."""
        output, errors = process.communicate(timeout=PATIENCE_S)
        self.assertEqual(process.returncode, 0, errors)
        report = json.loads(output)
        self.assertEqual((report["connected"], report["errors"]), (report["bots"], 0))
        return report

    def load(self, *arguments):
        return self.report_of(self.start_load(*arguments, "--json"))

    def await_measuring(self, process):
        self.assertIn("measuring\n", iter(process.stderr.readline, ""))

    def test_a_crowd_reports_every_figure_on_each_path_and_keeps_its_accounts(self):
        server = self.start_server()
        for flags in [[], ["--no-lane"], ["--cipher", "chacha", "--no-gro", "--sample", "2"]]:
            report = self.load(server, "crowd", 6, 0.5, *flags)
            for name in ["posesSent", "posesReceived", "nearestHz", "bytesPerClientPerSecond"]:
                self.assertGreater(report[name], 0, name)
            self.assertLessEqual(report["farthestHz"], report["nearestHz"])
            self.assertLessEqual(report["nearestAgeMs"]["p50"], report["nearestAgeMs"]["p99"])
            self.assertEqual(report["onLane"], 0 if "--no-lane" in flags else 6)
        self.assertEqual(self.join(server, "Ada").id, 7)

    def test_only_who_has_the_secret_can_log_in_as_a_bot(self):
        server = self.start_server()
        call = ["gatherbot", "load", "--server", server.address, "--bots", 1, "--warmup", 0]
        call += ["--seconds", 0.1]

        def load_as(user):
            return run(*call, env={**os.environ, "XDG_STATE_HOME": str(self.scratch / user)})

        self.assertEqual(load_as("operator").returncode, 0)
        self.assertIn("not let in (nameTaken)", load_as("stranger").stderr)
        self.assertEqual(load_as("operator").returncode, 0)
        self.assertEqual((self.scratch / "operator/gatherbot/load.key").stat().st_mode & 0o77, 0)
        self.assertIn("pass --key FILE", run(*call, env={}).stderr)

    def test_groups_walk_out_of_each_others_range_and_two_runs_share_a_server(self):
        server = self.start_server(*FAST_WORLD, "Gameplay:fViewRange=20")
        runs = [self.start_load(server, "spread", 30, 0.5, "--json") for _ in range(2)]
        for report in map(self.report_of, runs):
            self.assertEqual(report["samplePosesExpected"], report["posesSent"] * 14)

    def test_bots_chop_by_swinging_and_bank_until_they_are_interrupted(self):
        server = self.start_server(*FAST_WORLD)
        process = self.start_load(server, "gather", 9, None, "--json")
        self.await_measuring(process)
        # The first bot swings, and the second asks.
        for name in ["gather0001", "gather0002"]:
            wait_until(lambda: server.ask("/Inspect", name)["bank"], f"{name} to bank")
        process.send_signal(signal.SIGINT)
        report = self.report_of(process)
        self.assertGreater(report["swingsLanded"], 0)
        self.assertGreaterEqual(report["itemsGained"], 4)

    def test_market_bots_craft_shop_and_trade(self):
        server = self.start_server(*FAST_WORLD)
        process = self.start_load(server, "market", 12, None, "--json")
        self.await_measuring(process)
        for bot in range(1, 13):  # so that they can smelt after their first load
            for ore in ["copper_ore", "tin_ore"]:
                server.ask("/Give", f"market{bot:04}", ore, 1)
        missing = {"craft", "sell", "buy", "trade"}

        def has_seen_all():
            for bot in range(1, 13):
                rows = server.ask("/History", f"market{bot:04}")["history"]
                missing.difference_update(row["cause"] for row in rows)
            return not missing

        wait_until(has_seen_all, "every cause")
        process.send_signal(signal.SIGINT)
        report = self.report_of(process)
        for name in ["sales", "purchases", "trades"]:
            self.assertGreater(report[name], 0, name)

    def test_churning_bots_come_back_and_a_kick_fails_the_run(self):
        server = self.start_server(*FAST_WORLD)
        process = self.start_load(server, "churn", 16, None, "--quiet")
        wait_until(lambda: server.log().count(" joined") > 16, "a bot to come back")
        server.ask("/Kick", "churn0001", "for the test")
        self.assertIn("churn0001: dropped (kicked)", process.stderr.readline())
        process.terminate()
        output, _ = process.communicate(timeout=PATIENCE_S)
        self.assertEqual(process.returncode, 1)
        self.assertIn("15 of 16 bots connected, with 1 error,", output)

    def test_bots_that_are_not_let_in_say_why(self):
        server = self.start_server("GameServer:uMaxPlayerCount=2")
        process = self.start_load(server, "crowd", 3, 0.1, "--json")
        output, errors = process.communicate(timeout=PATIENCE_S)
        self.assertEqual((process.returncode, json.loads(output)["connected"]), (1, 2))
        self.assertIn("not let in (full)", errors)

    @needs_data
    def test_real_motion_plays_in_a_real_world_that_hands_out_no_tools(self):
        server = self.start_server(*FAST_WORLD, arguments=["--content", DATA / "hyperscape"])
        report = self.load(server, "gather", 4, 0.5, "--motion", DATA / "motion")
        self.assertGreater(report["posesSent"], 0)

    def test_a_wrong_call_and_a_folder_of_bad_clips_are_explained(self):
        (self.scratch / "broken.bvh").write_text("HIERARCHY\n")
        for status, complaint, arguments in [
            (2, "did you mean --seconds?", ["--second", "3"]),
            (2, "--json takes no value", ["--json=yes"]),
            (2, "--bots needs a value", ["--bots"]),
            (2, 'unexpected argument "crowd"', ["crowd"]),
            (2, "from 1 to 10000", ["--bots", "0"]),
            (2, "crowd, spread, gather", ["--scenario", "party"]),
            (1, "broken.bvh", ["--motion", self.scratch]),
        ]:
            result = run("gatherbot", "load", "--server", "127.0.0.1:0", *arguments)
            self.assertEqual(result.returncode, status)
            self.assertIn(complaint, result.stderr)
