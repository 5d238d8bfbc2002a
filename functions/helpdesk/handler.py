"""The inbox, and what staff do in a customer's chat."""

from toolroll.api.app import lambda_handler
from toolroll.api.helpdesk import router

handler = lambda_handler(router)
