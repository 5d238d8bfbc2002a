"""Read one record of any collection, and turn it into Studio's text and back."""

from toolroll.api import studio
from toolroll.api.app import lambda_handler
from toolroll.api.collections import for_every_collection, getting

handler = lambda_handler(for_every_collection(getting), studio.router)
