"""Runs the Python programs of the lessons that are named, each on an empty server at PORT."""

import functools
import os
import re
import sys

import redis

redis.Redis.__init__ = functools.partialmethod(redis.Redis.__init__, host="127.0.0.1", port=int(os.environ["PORT"]))

count = 0
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        text = file.read()
    for fence in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        assert "assert " in fence[1], f"{path}: a program must check what it did"
        with redis.Redis() as server:
            server.flushall()
        # Padded, so that a failure names the lesson's own line.
        source = "\n" * text.count("\n", 0, fence.start(1)) + fence[1]
        exec(compile(source, path, "exec"), {"__name__": "__main__"})
        count += 1
print(f"{count} programs ran")
