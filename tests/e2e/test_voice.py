"""Real speech between real bots, over UDP."""

import array
import json
import wave

from harness import EndToEnd, run

SPEECH = "/usr/share/pocketsphinx/test/data/cards/002.wav"


def read(path):
    with wave.open(str(path)) as file:
        assert file.getsampwidth() == 2
        return array.array("h", file.readframes(file.getnframes())), file.getframerate()


def energy(path):
    samples, rate = read(path)
    return sum(sample * sample for sample in samples) / rate


class Voice(EndToEnd):
    def test_a_file_is_heard_by_those_near(self):
        server = self.start_server()
        stereo = self.scratch / "as saved.wav"
        samples, _ = read(SPEECH)
        with wave.open(str(stereo), "wb") as file:
            file.setparams((2, 2, 44100, 0, "NONE", ""))
            count = len(samples) * 44100 // 16000
            file.writeframes(array.array("h", (samples[i // 2 * 16000 // 44100] for i in range(2 * count))))
        near = self.join(server, "Near", "--record", self.scratch / "near.wav")
        far = self.join(server, "Far", "--record", self.scratch / "far.wav")
        server.ask("/Teleport", "Far", 40, 0, 0)
        ann = self.join(server, "Ann")
        ann.send("speak", file=str(stereo))
        self.assertEqual(ann.leave(), 0)  # but not before the end
        self.assertAlmostEqual(ann.expect("speakDone")["seconds"], len(samples) / 16000, 1)
        near.expect("voiceStarted", playerId=ann.id)
        near.expect("voiceStopped", playerId=ann.id)
        self.assertEqual((near.leave(), far.leave()), (0, 0))
        self.assertGreater(energy(self.scratch / "near.wav"), energy(SPEECH) / 10)
        self.assertEqual(energy(self.scratch / "far.wav"), 0)

    def test_a_file_that_will_not_do_is_named(self):
        ann = self.join(self.start_server(), "Ann")
        for path in self.scratch / "missing.wav", self.scratch, __file__:
            ann.send("speak", file=str(path))
            self.assertIn(str(path), ann.expect("inputError")["message"])

    def test_talkers_are_heard_under_load(self):
        server = self.start_server()
        flags = ["--bots", 6, "--talkers", 3, "--seconds", 3, "--speech", SPEECH, "--json"]
        result = run("gatherbot", "load", "--server", server.address, *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(json.loads(result.stdout)["voice"]["heard"], 0)
        self.assertEqual(server.ask("/Voice")["framesRefused"], 0)
