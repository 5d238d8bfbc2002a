"""Sending through SES, which has no idempotency token. So nothing here retries."""

from botocore.exceptions import ClientError, ConnectTimeoutError, EndpointConnectionError

from toolroll.settings import settings
from toolroll.storage.aws import client

INCOMING = "mail"  # the folder of the bucket in which SES leaves what it received


class NotSent(Exception):
    """The mail certainly did not go. Any other exception leaves that unknown."""

    def __init__(self, why: str, *, passing: bool) -> None:
        super().__init__(why)
        self.passing = passing


def send(raw: bytes, tags: dict[str, str]) -> str:
    """Returns the id that SES puts in the Message-ID. The tags come back in a bounce's event."""
    try:
        sent = client("sesv2", attempts=1).send_email(
            Content={"Raw": {"Data": raw}},
            EmailTags=[{"Name": name, "Value": value} for name, value in tags.items()],
            ConfigurationSetName=settings().mail_events,
        )
        return str(sent["MessageId"])
    except (ConnectTimeoutError, EndpointConnectionError) as error:
        raise NotSent("SES cannot be reached.", passing=True) from error
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        if status >= 500:
            raise
        raise NotSent(f"SES refused it: {error.response['Error']['Code']}.", passing=status == 429) from error
