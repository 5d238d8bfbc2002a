"""An embedded DynamoDB: ministack's engine, one request at a time, with every write journalled first."""

import json
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from ministack.services import dynamodb as engine

from toolroll.local import template
from toolroll.local.engines import Reply, halt, reply_of
from toolroll.local.journal import Journal, WireItem

# The engine parses each expression and copies each item several times over, which was half of its time.
engine._tokenize = lru_cache(1024)(engine._tokenize)
engine._condition_syntax_error = lru_cache(1024)(engine._condition_syntax_error)
engine.copy = SimpleNamespace(deepcopy=lambda value: pickle.loads(pickle.dumps(value)))


class EmbeddedDynamoDB:
    def __init__(self, name: str, journal: Journal, on_delete: Callable[[str, str], None]) -> None:
        self._journal, self._on_delete, self._lock = journal, on_delete, threading.Lock()
        described = template.properties("Table")
        definition = {key: described[key] for key in ("BillingMode", "AttributeDefinitions", "KeySchema")}
        engine._create_table(definition | {"TableName": name})
        self._table = engine._tables[name]
        for pk, sk, item in journal.items():
            engine._set_item(self._table, pk, sk, item)

    def handle(self, headers: dict[str, str], body: bytes) -> Reply:
        operation, request = headers["x-amz-target"].rpartition(".")[2], json.loads(body)
        with self._lock, self._narrowed(request if operation == "Query" else None):
            reply = reply_of(engine.handle_request("POST", "/", headers, body, {}))
            if reply.status == 200 and (keys := list(_written(operation, request))):
                try:
                    changes = {key: self._item(*key) for key in keys}
                    for key in (key for key, item in changes.items() if item is None):
                        self._on_delete(*key)
                    self._journal.write(changes)
                except Exception as error:
                    halt(f"The table cannot be written to disk: {error}")
        return reply

    def _item(self, pk: str, sk: str) -> WireItem | None:
        item: WireItem | None = self._table["items"].get(pk, {}).get(sk)
        return item

    @contextmanager
    def _narrowed(self, query: dict[str, Any] | None) -> Iterator[None]:
        """The engine examines a whole partition for every query. Show it only what the page can reach."""
        values = {
            name: value["S"] for name, value in (query or {}).get("ExpressionAttributeValues", {}).items()
        }
        partitions = self._table["items"]
        if not query or (pk := values[":pk"]) not in partitions:
            yield
            return
        low, high, ascending = values[":low"], values[":high"], query["ScanIndexForward"]
        if start := query.get("ExclusiveStartKey"):
            low, high = (start["sk"]["S"], high) if ascending else (low, start["sk"]["S"])
        whole = partitions[pk]
        reachable = self._journal.sort_keys(pk, low, high, query["Limit"] + 2, ascending=ascending)
        partitions[pk] = {sk: whole[sk] for sk in reachable}
        try:
            yield
        finally:
            partitions[pk] = whole


def _written(operation: str, request: dict[str, Any]) -> Iterator[tuple[str, str]]:
    match operation:
        case "PutItem" | "UpdateItem" | "DeleteItem":
            writes = [request]
        case "TransactWriteItems":
            writes = [write for each in request["TransactItems"] for write in each.values()]
        case "BatchWriteItem":
            [batch] = request["RequestItems"].values()
            writes = [write for each in batch for write in each.values()]
        case "GetItem" | "BatchGetItem" | "Query" | "Scan":
            writes = []
        case _:
            raise NotImplementedError(f"The journal does not know what {operation} writes.")
    for write in writes:
        key = write.get("Key") or write["Item"]
        yield key["pk"]["S"], key["sk"]["S"]
