"""The one S3 bucket."""

from toolroll.settings import settings
from toolroll.storage.aws import client


def put(key: str, content: bytes) -> None:
    client("s3").put_object(Bucket=settings().bucket, Key=key, Body=content)


def get(key: str) -> bytes:
    content: bytes = client("s3").get_object(Bucket=settings().bucket, Key=key)["Body"].read()
    return content


def delete_folder(prefix: str) -> None:
    s3, bucket = client("s3"), settings().bucket
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=f"{prefix}/"):
        if objects := [{"Key": found["Key"]} for found in page.get("Contents", [])]:
            s3.delete_objects(Bucket=bucket, Delete={"Objects": objects, "Quiet": True})
