"""The widget channel. Lambda Web Adapter serves this application through run.sh, so that it can stream."""

from toolroll.api.app import application
from toolroll.api.channels.widget import router

app = application(router)
