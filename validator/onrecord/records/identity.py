"""When two names mean the same operator, or the same model."""

import re
import unicodedata

# Most hosts write `vendor/model`. In `vendor.model`, only the vendor's name tells the dot from a version's.
# In `host:model-2`, the colon is followed by a name, where a routing suffix is one word or a size.
_VENDOR = re.compile(
    r"^([a-z-]+:(?=[a-z].*[0-9-])(?!q[0-9]|fp[0-9]))?"
    r"(([a-z]+\.)?(ai21|amazon|anthropic|azure|cohere|deepseek|google|meta|mistral|openai|qwen|xai)\.)?"
)


def same_login(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one.lower() == other.lower()


def model_key(name: str) -> str:
    """A model's name without case, punctuation, vendor prefix or routing suffix."""
    name = unicodedata.normalize("NFKC", name).casefold().strip().strip("/").rpartition("/")[2]
    return "".join(filter(str.isalnum, re.split("[:@]", _VENDOR.sub("", name))[0]))
