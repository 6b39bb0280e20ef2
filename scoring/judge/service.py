"""The service that the operator has named in the environment. There is no default one."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import JsonValue, TypeAdapter, ValidationError

from annotation.common.errors import Refused

NO_SERVICE = (
    "No language model is set up, so no text leaves this machine. The operator names one in the settings "
    "ORTOLAN_JUDGE_URL and ORTOLAN_JUDGE_MODEL, and its key, if it needs one, in ORTOLAN_JUDGE_KEY."
)
DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_PARALLEL = 4
DEFAULT_TOKEN_CAP = 10_000_000
ANSWER_LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class Service:
    # Up to and without /chat/completions.
    url: str
    model: str
    key: str = field(default="", repr=False)
    options: dict[str, JsonValue] = field(default_factory=dict)
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    parallel: int = DEFAULT_PARALLEL
    # For one project in all, or for one command.
    token_cap: int = DEFAULT_TOKEN_CAP

    @property
    def host(self) -> str:
        """What pages show of the address, whose path or query may be secret."""
        return urlsplit(self.url).netloc

    @property
    def endpoint(self) -> str:
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(path=f"{path}/chat/completions").geturl()


def _setting(name: str) -> str:
    return os.environ.get(f"ORTOLAN_JUDGE_{name}", "").strip()


def _whole_number(name: str, default: int, highest: int) -> int:
    text = _setting(name) or str(default)
    if not text.isdecimal() or not 1 <= int(text) <= highest:
        raise Refused(f"The setting ORTOLAN_JUDGE_{name} must be a whole number from 1 to {highest:,}.")
    return int(text)


def _is_one_word(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _url() -> str:
    url = _setting("URL")
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or not _is_one_word(url) or "@" in urlsplit(url).netloc:
        raise Refused("The setting ORTOLAN_JUDGE_URL must be like https://HOST/v1, with no password in it.")
    return url


def _options() -> dict[str, JsonValue]:
    try:
        options = TypeAdapter(dict[str, JsonValue]).validate_json(_setting("OPTIONS") or "{}")
    except ValidationError:
        raise Refused(
            'The setting ORTOLAN_JUDGE_OPTIONS must be a JSON object, such as {"seed": 1}.'
        ) from None
    limits = [options[name] for name in ANSWER_LIMITS if options.get(name) is not None]
    drops_the_limit = "max_tokens" in options and not limits
    if drops_the_limit or not all(isinstance(limit, int) and limit > 0 for limit in limits):
        raise Refused(
            "The cap needs a limit on each answer, so ORTOLAN_JUDGE_OPTIONS must leave max_tokens or "
            "max_completion_tokens a whole number."
        )
    return options


def named_service() -> Service:
    """Raises Refused if there is none, or a setting is wrong. No message repeats a setting's value."""
    unset = [name for name in ("URL", "MODEL") if not _setting(name)]
    if len(unset) == 1:
        raise Refused(f"{NO_SERVICE} Only ORTOLAN_JUDGE_{unset[0]} is still missing.")
    if unset:
        raise Refused(NO_SERVICE)
    if not _is_one_word(_setting("KEY")):
        raise Refused("The setting ORTOLAN_JUDGE_KEY holds a space, or a character that no key has.")
    return Service(
        url=_url(),
        model=_setting("MODEL"),
        key=_setting("KEY"),
        options=_options(),
        timeout_seconds=_whole_number("TIMEOUT", DEFAULT_TIMEOUT_SECONDS, 3600),
        parallel=_whole_number("PARALLEL", DEFAULT_PARALLEL, 64),
        token_cap=_whole_number("CAP", DEFAULT_TOKEN_CAP, 10**12),
    )
