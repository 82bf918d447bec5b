"""Every kind of misbehaving bot at once, beside honest players."""

import re

from harness import EndToEnd, wait_until
from neighbours import ABUSES, Bots, metrics

# What the server's log says once it has dealt with each.
FATES = {
    "flood": r"flood\d+ left \(flooding\)",
    "half-open": r"refused \S+ \(timeout\)",
    "replay": r"replay\d+ left \(protocol\): A packet failed to decrypt",
    "oversize": r"oversize\d+ left \(protocol\): A packet is over",
    "deaf": r"deaf\d+ left \(timeout\)",
}


class BadNeighbours(EndToEnd):
    def start_bots(self, server, scenario, count):
        bots = Bots(server, scenario, count)
        self._end_later(bots.process)
        return bots

    def test_each_is_dropped_or_refused_and_honest_players_are_unharmed(self):
        server = self.start_server("Metrics:uPort=0")
        honest = self.start_bots(server, "crowd", 4)
        honest.await_measuring()
        abusers = {name: self.start_bots(server, name, 4 if name == "half-open" else 1)
                 for name in ABUSES}
        for name, fate in FATES.items():
            wait_until(lambda: re.search(fate, server.log()), f"the end of {name}")
        reports = {name: bots.stop() for name, bots in abusers.items()}

        self.assertEqual(set(reports["flood"]["disconnects"]), {"flooding"})
        self.assertEqual(set(reports["half-open"]["disconnects"]), {"timeout"})
        self.assertEqual(reports["half-open"]["joins"], 0)
        self.assertEqual(set(reports["replay"]["disconnects"]), {"protocol"})
        self.assertEqual(set(reports["oversize"]["disconnects"]), {"protocol"})
        self.assertGreater(reports["pester"]["refusals"]["rate"], 0)
        self.assertGreater(reports["speeder"]["corrections"], 0)
        self.assertLess(abs(server.ask("/Inspect", "speeder0001")["position"][0]), 200)
        self.assertGreater(metrics(server)["gatherd_packets_ignored_total"], 0)
        refusals = server.ask("/Status")["poseRefusals"]
        self.assertGreater(refusals["notOwner"], 0)
        # No copy of a pose reached the relay, and no false one spoilt its victim's sequence.
        self.assertEqual(refusals["order"], 0)

        report = honest.stop()
        self.assertEqual((report["connected"], report["errors"]), (4, 0))
        self.assertGreater(report["posesReceived"], 0)
        wait_until(lambda: server.ask("/Status")["players"] == 0, "every slot to be free")
