"""Copies a process's output to sys.stdout and sys.stderr as it comes, since a notebook shows only those."""

import codecs
import os
import selectors
import subprocess
import sys
from typing import TextIO

# An endless loop that prints would otherwise freeze the browser.
MOST_CHARACTERS = 1_000_000


class Stream:
    def __init__(self, target: TextIO, hidden: str) -> None:
        self._target = target
        self._hidden = hidden
        # A read may end in the middle of a character.
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._room = MOST_CHARACTERS

    def write(self, data: bytes) -> None:
        if self._room < 0:
            return
        text = self._decoder.decode(data, final=not data).replace(self._hidden, "")
        self._target.write(text[: self._room])
        self._room -= len(text)
        if self._room < 0:
            self._target.write(f"\nkernelscope: the output after {MOST_CHARACTERS:,} characters is not shown\n")
        self._target.flush()


def relay(process: "subprocess.Popen[bytes]", hidden: str) -> bool:
    """Copies all but the text `hidden`, until the process has ended. Returns whether the user interrupted it."""
    was_interrupted = False
    with selectors.DefaultSelector() as pipes:
        for pipe, target in ((process.stdout, sys.stdout), (process.stderr, sys.stderr)):
            assert pipe is not None
            pipes.register(pipe, selectors.EVENT_READ, Stream(target, hidden))
        while pipes.get_map():
            try:
                ready = pipes.select(timeout=0.1)
                # A child that the program left running may keep the pipes open for ever.
                if not ready and process.poll() is not None:
                    break
                for key, _ in ready:
                    data = os.read(key.fd, 1 << 16)
                    key.data.write(data)
                    if not data:
                        pipes.unregister(key.fileobj)
            except KeyboardInterrupt:
                # The checker then stops the program, and prints the findings so far.
                process.terminate()
                was_interrupted = True
    return was_interrupted
