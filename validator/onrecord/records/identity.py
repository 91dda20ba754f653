"""When two names mean the same operator, or the same model."""

import re
import unicodedata

# Most hosts write `vendor/model`. Some write `vendor.model` or `vendor:model`, which only the vendor's name
# can tell from a version's dot or a routing suffix.
_VENDOR = re.compile(
    r"^([a-z]+\.)?(ai21|amazon|anthropic|azure|cohere|deepseek|google|meta|mistral|ollama|openai|qwen|xai)"
    r"(\.|:(?=[a-z].*[0-9-]))"
)


def same_login(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one.lower() == other.lower()


def model_key(name: str) -> str:
    """A model's name without case, punctuation, vendor prefix or routing suffix."""
    name = unicodedata.normalize("NFKC", name).casefold().strip().strip("/").rpartition("/")[2]
    return "".join(filter(str.isalnum, re.split("[:@]", _VENDOR.sub("", name))[0]))
