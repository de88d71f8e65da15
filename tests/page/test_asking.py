import os
import select
import subprocess

import pytest
from club import LACTATE
from squad import COMMAND

from stagewise.kinds import load_spec


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="Windows has no pseudo-terminal")
def test_init_asks_on_a_terminal_and_again_after_an_answer_that_it_cannot_read(tmp_path):
    rows = "".join(f"A1,{stage},{value}\n" for stage, value in enumerate(LACTATE["A1"], 1))
    (tmp_path / "stages.csv").write_text("athlete,stage,lactate\n" + rows)
    keyboard, terminal = os.openpty()
    command = [*COMMAND, "init", "stages.csv"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(command, cwd=tmp_path, **streams) as init:
        os.close(terminal)
        typed, screen = ["soon", "120 30"], b""
        try:
            while b"Next," not in screen:
                assert select.select([keyboard], [], [], 60)[0], screen
                screen += os.read(keyboard, 4096)
                if screen.endswith(b"Answer: "):
                    os.write(keyboard, f"{typed.pop(0)}\n".encode())
                elif screen.endswith((b"Number: ", b"]: ")):
                    os.write(keyboard, b"1\n" if screen.endswith(b"Number: ") else b"\n")
            assert (init.wait(), typed) == (0, [])
        finally:
            os.close(keyboard)
    (analysis,) = load_spec(tmp_path / "stagewise.yaml").analyses.values()
    assert (analysis.loads.start, analysis.loads.step) == ("120", "30")
