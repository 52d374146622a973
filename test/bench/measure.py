"""Runs a command, then writes its wall seconds and peak MiB to descriptor 3. usage: measure.py COMMAND..."""
import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds = time.perf_counter() - started
mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
os.write(3, f"{seconds} {mebibytes}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
