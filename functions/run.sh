#!/bin/sh
# The layers come first, so that the pinned boto3 wins over the runtime's own.
export PYTHONPATH="/opt/python${PYTHONPATH:+:$PYTHONPATH}"
# Unbuffered, or a log line or a metric would wait in a process that Lambda has frozen.
exec python3 -u -m toolroll.api.serve
