"""The contact form."""

from toolroll.api.app import lambda_handler
from toolroll.api.channels.form import router

handler = lambda_handler(router)
