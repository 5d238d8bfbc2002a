"""Share a record of any collection, and list and revoke its shares."""

from toolroll.api.app import lambda_handler
from toolroll.api.collections import for_every_collection
from toolroll.api.sharing import sharing

handler = lambda_handler(for_every_collection(sharing))
