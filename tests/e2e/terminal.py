"""Runs a program on a terminal of its own, as a person would."""

import os
import pty
import select
import subprocess
import termios

from harness import wait_until


class Terminal:
    def __init__(self, test, command, **environment):
        self._keyboard, device = pty.openpty()
        termios.tcsetwinsize(device, (24, 80))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=device,
            stdout=device,
            stderr=device,
            env={**os.environ, "TERM": "xterm", **environment},
        )
        self._unread = b""
        test.addCleanup(os.close, device)
        test.addCleanup(os.close, self._keyboard)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def expect(self, text):
        """Waits for the text to be shown, and forgets all up to its end."""

        def is_shown():
            while select.select([self._keyboard], [], [], 0)[0]:
                self._unread += os.read(self._keyboard, 65536)
            return text.encode() in self._unread

        try:
            wait_until(is_shown, repr(text))
        except AssertionError as error:
            raise AssertionError(f"{error}; it showed {self._unread[-500:]}") from None
        self._unread = self._unread.partition(text.encode())[2]

    def type_at_prompt(self, keys, answer):
        """Waits until a line editor takes keys one by one, types, and waits for the answer."""
        local_modes = 3
        wait_until(
            lambda: not termios.tcgetattr(self._keyboard)[local_modes] & termios.ICANON, "a prompt"
        )
        self.type(keys)
        self.expect(answer)
