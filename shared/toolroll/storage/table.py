"""The one DynamoDB table: consistent reads, and conditional writes that commit together.

A partition key starts with the kind of thing that it holds. The roles in infra/access.yaml grant
access by that prefix.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from boto3.dynamodb.conditions import Attr, ConditionBase, ConditionExpressionBuilder
from boto3.dynamodb.types import TypeDeserializer, TypeSerializer
from botocore.exceptions import ClientError

from toolroll.domain.problems import Problem
from toolroll.settings import settings
from toolroll.storage.aws import client

T = TypeVar("T")
Item = dict[str, Any]
ABSENT, PRESENT = Attr("pk").not_exists(), Attr("pk").exists()
LAST = "\U0010ffff"  # sorts after every sort key

_ATTEMPTS = 16
_SCANNED = 2_000
_CONFLICTS = {"TransactionConflictException", "TransactionInProgressException"}
_THROTTLES = {"ProvisionedThroughputExceededException", "ThrottlingException", "RequestLimitExceeded"}
_PASSING_REASONS = {"TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}
_serializer, _deserializer = TypeSerializer(), TypeDeserializer()


class Key(NamedTuple):
    pk: str
    sk: str


class Stale(Exception):
    """A write's condition did not hold: someone else got there first."""


@dataclass(frozen=True)
class Write:
    action: Literal["Put", "Update", "Delete", "ConditionCheck"]
    request: dict[str, Any]
    otherwise: Exception | None = None


def busy() -> Problem:
    return Problem(503, "Storage is too busy to take this request.", "Send it again in a moment.")


def attempts() -> Iterator[int]:
    """For work that can lose a race: try again after a growing pause, and in the end refuse."""
    for attempt in range(_ATTEMPTS):
        yield attempt
        time.sleep(random.uniform(0, min(0.01 * 2**attempt, 0.5)))
    raise busy()


def retry_on_conflict(attempt: Callable[[], T]) -> T:
    """Repeat a read, change and write for as long as another writer gets in between."""
    tries = attempts()
    while True:
        next(tries)
        with suppress(Stale):
            return attempt()


def get(key: Key) -> Item | None:
    found = _call("get_item", TableName=settings().table, Key=_encode(key._asdict()), ConsistentRead=True)
    return _decode(found["Item"]) if "Item" in found else None


def get_many(keys: Iterable[Key]) -> dict[Key, Item]:
    """One round trip per hundred keys, and none for no keys."""
    table = settings().table
    found: dict[Key, Item] = {}
    wanted = [_encode(key._asdict()) for key in dict.fromkeys(keys)]
    for start in range(0, len(wanted), 100):
        request = {table: {"Keys": wanted[start : start + 100], "ConsistentRead": True}}
        for _ in attempts():
            answer = _call("batch_get_item", RequestItems=request)
            found |= {key_of(item): item for item in map(_decode, answer["Responses"].get(table, []))}
            if not (request := answer.get("UnprocessedKeys")):
                break
    return found


def query(
    pk: str, low: str = " ", high: str = LAST, *, descending: bool = False, batch: int = 200
) -> Iterator[Item]:
    """The items of a partition from `low` to `high`, inclusive, fetched as they are consumed."""
    request = {
        "TableName": settings().table,
        "KeyConditionExpression": "pk = :pk AND sk BETWEEN :low AND :high",
        "ExpressionAttributeValues": _encode({":pk": pk, ":low": low, ":high": high}),
        "ScanIndexForward": not descending,
        "ConsistentRead": True,
        "Limit": batch,
    }
    while low <= high:
        answer = _call("query", **request)
        yield from map(_decode, answer["Items"])
        if "LastEvaluatedKey" not in answer:
            return
        request["ExclusiveStartKey"] = answer["LastEvaluatedKey"]


def scan(after: Key | None, *attributes: str) -> Iterator[tuple[list[Item], Key | None]]:
    """Every item's key and these attributes, a page at a time, each with the key to go on from."""
    names = {f"#a{number}": name for number, name in enumerate(["pk", "sk", *attributes])}
    request = {"ProjectionExpression": ", ".join(names), "ExpressionAttributeNames": names}
    request["Select"] = "SPECIFIC_ATTRIBUTES"
    while True:
        start = {"ExclusiveStartKey": _encode(after._asdict())} if after else {}
        answer = _call(
            "scan", TableName=settings().table, ConsistentRead=True, Limit=_SCANNED, **request, **start
        )
        after = key_of(_decode(answer["LastEvaluatedKey"])) if "LastEvaluatedKey" in answer else None
        yield [_decode(item) for item in answer["Items"]], after
        if not after:
            return


def key_of(item: Item) -> Key:
    return Key(item["pk"], item["sk"])


def put(key: Key, item: Item, when: ConditionBase | None = None, otherwise: Exception | None = None) -> Write:
    return Write("Put", _request(when, Item=_encode(item | key._asdict())), otherwise)


def delete(key: Key, when: ConditionBase | None = None, otherwise: Exception | None = None) -> Write:
    return Write("Delete", _request(when, Key=_encode(key._asdict())), otherwise)


def check(key: Key, when: ConditionBase, otherwise: Exception | None = None) -> Write:
    return Write("ConditionCheck", _request(when, Key=_encode(key._asdict())), otherwise)


def update(
    key: Key,
    when: ConditionBase | None = None,
    otherwise: Exception | None = None,
    *,
    set: Item | None = None,
    add: Item | None = None,
    discard: Item | None = None,
    remove: Iterable[str] = (),
) -> Write:
    """Change some attributes. `add` takes numbers or sets, and `discard` takes members out of sets."""
    request = _request(when, Key=_encode(key._asdict()))
    names = request.setdefault("ExpressionAttributeNames", {})
    clauses = []
    for verb, form, changes in [
        ("SET", "#{0} = :{0}", set),
        ("ADD", "#{0} :{0}", add),
        ("DELETE", "#{0} :{0}", discard),
        ("REMOVE", "#{0}", dict.fromkeys(remove)),
    ]:
        terms = []
        for name, value in (changes or {}).items():
            slot = f"u{len(names)}"
            names[f"#{slot}"] = name
            if verb != "REMOVE":
                request.setdefault("ExpressionAttributeValues", {})[f":{slot}"] = _serializer.serialize(value)
            terms.append(form.format(slot))
        clauses += [f"{verb} {', '.join(terms)}"] if terms else []
    return Write("Update", request | {"UpdateExpression": " ".join(clauses)}, otherwise)


def commit(*writes: Write) -> None:
    """All of the writes or none. A condition that fails raises its write's `otherwise`, or Stale."""
    _write(writes)


def commit_and_read(write: Write) -> Item:
    """Make one update, and return the item as it left it."""
    return _decode(_write([write], ReturnValues="ALL_NEW")["Attributes"])


def delete_many(keys: list[Key]) -> None:
    for start in range(0, len(keys), 25):
        deletions = [{"DeleteRequest": {"Key": _encode(key._asdict())}} for key in keys[start : start + 25]]
        request = {settings().table: deletions}
        for _ in attempts():
            if not (request := _call("batch_write_item", RequestItems=request).get("UnprocessedItems")):
                break


def _write(writes: Sequence[Write], **options: str) -> Any:
    for _ in attempts():
        try:
            if len(writes) == 1 and writes[0].action != "ConditionCheck":
                return _call(f"{writes[0].action.lower()}_item", **writes[0].request, **options)
            return _call("transact_write_items", TransactItems=[{w.action: w.request} for w in writes])
        except ClientError as error:
            code = error.response["Error"]["Code"]
            reasons = [reason.get("Code") for reason in error.response.get("CancellationReasons", [])]
            if code == "ConditionalCheckFailedException":
                raise writes[0].otherwise or Stale() from None
            if "ConditionalCheckFailed" in reasons:
                raise writes[reasons.index("ConditionalCheckFailed")].otherwise or Stale() from None
            # boto3 does not retry these by itself.
            if code not in _CONFLICTS and _PASSING_REASONS.isdisjoint(reasons):
                raise
    raise busy()


def _call(operation: str, **request: Any) -> Any:
    try:
        return getattr(client("dynamodb"), operation)(**request)
    except ClientError as error:
        if error.response["Error"]["Code"] in _THROTTLES:
            raise busy() from error
        raise


def _request(when: ConditionBase | None, **request: Any) -> dict[str, Any]:
    request["TableName"] = settings().table
    if when is not None:
        expression, names, values = ConditionExpressionBuilder().build_expression(when)
        request |= {"ConditionExpression": expression, "ExpressionAttributeNames": names}
        request |= {"ExpressionAttributeValues": _encode(values)} if values else {}
    return request


def _encode(item: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _serializer.serialize(value) for name, value in item.items()}


def _decode(item: Mapping[str, Any]) -> Item:
    return {name: _deserializer.deserialize(value) for name, value in item.items()}
