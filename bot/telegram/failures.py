"""What a failed send means. An unfamiliar error never disables a chat."""

from datetime import timedelta
from enum import Enum, auto

import httpx
from telegram import error as errors

_CHAT_GONE = (
    "chat not found",
    "not enough rights",
    "need administrator rights",
    "have no rights",
    "chat_write_forbidden",
)
_TOPIC_GONE = ("thread not found", "topic_closed", "topic_deleted")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Failure(Enum):
    TOO_FAST = auto()
    MIGRATED = auto()
    CHAT_GONE = auto()  # Blocked, kicked, deleted or muted.
    TOPIC_GONE = auto()
    BAD_TOKEN = auto()
    REJECTED = auto()  # The message itself; sending it again would not help.
    NOT_SENT = auto()
    UNKNOWN = auto()  # It may have arrived.


def classify(error: errors.TelegramError) -> Failure:
    message = error.message.lower()
    if isinstance(error, errors.RetryAfter):
        return Failure.TOO_FAST
    if isinstance(error, errors.ChatMigrated):
        return Failure.MIGRATED
    if isinstance(error, errors.InvalidToken):
        return Failure.BAD_TOKEN
    if isinstance(error, errors.Forbidden) or any(sign in message for sign in _CHAT_GONE):
        return Failure.CHAT_GONE
    if isinstance(error, errors.BadRequest):
        return Failure.TOPIC_GONE if any(sign in message for sign in _TOPIC_GONE) else Failure.REJECTED
    if isinstance(error.__cause__, httpx.HTTPError):
        return Failure.NOT_SENT if isinstance(error.__cause__, _NEVER_SENT) else Failure.UNKNOWN
    # The server answered with an error of its own. Only a gateway's timeout leaves the outcome open.
    is_answer = (
        isinstance(error, errors.NetworkError | errors.Conflict)
        and "504" not in message
        and "timeout" not in message
    )
    return Failure.NOT_SENT if is_answer else Failure.UNKNOWN


def seconds_to_wait(error: errors.TelegramError) -> float:
    wait = getattr(error, "retry_after", 1)
    return wait.total_seconds() if isinstance(wait, timedelta) else float(wait)
