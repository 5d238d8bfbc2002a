"""The marketplace, and consent."""

from toolroll.api import marketplace
from toolroll.api.app import lambda_handler

handler = lambda_handler(marketplace.router)
