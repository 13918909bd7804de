"""Time and peak memory of a child process, on Linux or macOS."""

import os
import subprocess
import sys
import time


def measured(*arguments, environment=None):
    """Run Python with these arguments. Return its seconds, its peak memory in MB, and stdout.

    On Linux a child's peak starts at its parent's, so a caller must not have loaded a model.
    """
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, megabytes, output.decode()
