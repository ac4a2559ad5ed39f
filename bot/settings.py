"""Settings, from the environment or `.env`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from store.errors import Refusal
from store.portals import REGISTRY, SOURCES

PREFIX = "CARAMELO_"
_WEB = r"^https?://[^/\s]+"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_ignore_empty=True, extra="ignore"
    )

    telegram_token: SecretStr = SecretStr("")
    telegram_url: str = Field("https://api.telegram.org", pattern=_WEB)
    home: Path = Path("~/.local/share/caramelo")
    sources: Annotated[list[str], NoDecode] = [name for name in [*SOURCES, REGISTRY] if name != "us-house"]
    years: Annotated[list[int], NoDecode] = []
    mirror: str = Field("", pattern=f"{_WEB}|^$")
    poll_seconds: float = Field(6 * 3600, gt=0)
    operator_chat: int | None = None
    allowed_chats: Annotated[list[int], NoDecode] = []
    ca_file: Path | None = None
    download_seconds: float = Field(900, gt=0)
    worker_seconds: float = Field(3 * 3600, gt=0)

    @field_validator("sources", "allowed_chats", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("sources")
    @classmethod
    def _check_sources(cls, names: list[str]) -> list[str]:
        if unknown := [name for name in names if name not in (*SOURCES, REGISTRY)]:
            raise ValueError(f"{unknown[0]!r} is none of {', '.join([*SOURCES, REGISTRY])}")
        return names

    @field_validator("years", mode="before")
    @classmethod
    def _expand_years(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        years: set[int] = set()
        for part in value.replace(" ", "").strip(",").split(","):
            span = re.fullmatch(r"(199\d|20\d\d)(?:-(199\d|20\d\d))?", part)
            if not span or span[1] > (span[2] or span[1]):
                raise ValueError("write years as 2022, 2017,2022 or 2023-2027")
            years.update(range(int(span[1]), int(span[2] or span[1]) + 1))
        return sorted(years)

    @property
    def token(self) -> str:
        return self.telegram_token.get_secret_value().strip()

    def admits(self, chat: int) -> bool:
        return not self.allowed_chats or chat in (*self.allowed_chats, self.operator_chat)

    def polled_years(self, now: float) -> list[int]:
        year = datetime.fromtimestamp(now, UTC).year
        return self.years or list(range(year - 3, year + 1))


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        cause = "it must begin with http:// or https://" if "pattern" in fault["type"] else cause
        raise Refusal(f"{PREFIX}{str(fault['loc'][0]).upper()} is not valid: {cause}") from None
