#!/bin/sh
# The layers come first, so that the pinned boto3 wins over the runtime's own.
export PYTHONPATH="/opt/python${PYTHONPATH:+:$PYTHONPATH}"
exec python3 -m uvicorn handler:app --port "$PORT" --lifespan off --ws none --no-access-log --timeout-keep-alive 900
