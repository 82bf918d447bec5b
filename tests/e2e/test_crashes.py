"""A real server is killed, starved of disk and sent through time, under load.

scripts/crash runs these with many more kills.
"""

import os
import signal

from crashes import UnderLoad

KILLS = int(os.environ.get("GATHER_KILLS", 4))


class Crashes(UnderLoad):
    def test_what_bots_were_told_outlasts_sigkill(self):
        self.kill_repeatedly(KILLS)
        self.assertGreater(self.figures["told to the load"], 0)
        if "GATHER_KILLS" in os.environ:
            print(*(f"\n{count:9,} {what}" for what, count in self.figures.items()), flush=True)

    def test_sigterm_tells_the_players_and_saves_everything(self):
        self.bring_load()
        self.play(0.3)
        witnesses = self.life.witnesses.values()
        self.assertEqual(self.end_life(signal.SIGTERM), 0)
        self.hear_the_ended()
        self.assertEqual({witness.heard[-1]["reason"] for witness in witnesses}, {"shutdown"})
        self.assertEqual(self.figures["told to witnesses"], self.figures["stored for witnesses"])

    def test_a_full_disk_loses_nothing(self):
        self.outlast(self.full_disk)

    def test_a_locked_database_loses_nothing(self):
        self.outlast(self.locked_database)

    def test_steps_of_the_wall_clock_drop_nobody(self):
        self.step_the_clock()
