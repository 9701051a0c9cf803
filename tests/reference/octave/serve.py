"""Runs (code, variables) requests from standard input in Octave, through oct2py."""

import pickle
import sys

import numpy as np

replies, sys.stdout = sys.stdout.buffer, sys.stderr

from oct2py import Oct2PyError, octave  # noqa: E402  (it prints, so stdout moves first)

octave.addpath(*sys.argv[1:])
while sys.stdin.buffer.peek():
    code, variables = pickle.load(sys.stdin.buffer)
    try:
        workspace = octave.feval("run_code", {"code": code, **variables}, timeout=60)
        reply = {name: np.array(value) for name, value in workspace.items()}
    except Oct2PyError as error:
        reply = str(error)
    pickle.dump(reply, replies)
    replies.flush()
octave.exit()
