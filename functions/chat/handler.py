"""The chat channel."""

from toolroll.api.app import lambda_handler
from toolroll.api.channels.chat import router

handler = lambda_handler(router)
