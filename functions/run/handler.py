"""Run a turn. Lambda Web Adapter serves this application through run.sh, so that it can stream."""

from toolroll.api import runs
from toolroll.api.app import application

app = application(runs.router)
