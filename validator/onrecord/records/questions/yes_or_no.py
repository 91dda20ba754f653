"""A bet with no `asks`: its statement comes true, or it does not."""

from collections.abc import Mapping

from onrecord.records import typed
from onrecord.records.fields import Data
from onrecord.records.questions.base import Notify, Question, Votes, number_from, percent


class YesOrNo(Question[float, int]):
    kind = "yes-or-no"
    field = "p"
    drawn_as = "probability"
    outcomes = ("confirmed", "refuted")
    is_known_early = True
    description = "yes or no"
    prompt = "How likely is it to be confirmed?"
    example = "70%"

    @property
    def value_schema(self) -> Data:
        return {"type": "number", "minimum": 0, "maximum": 1}

    def read(self, text: str, notify: Notify) -> float:
        return typed.probability(text)

    def take(self, given: object, notify: Notify) -> float:
        return number_from(given)

    def fault_in(self, value: float) -> str | None:
        return None if 0 <= value <= 1 else f"{value} is not a probability from 0 to 1, such as 0.7 for 70%"

    def show(self, value: float) -> str:
        return percent(value)

    def pool(self, values: Mapping[str, float], votes: Votes) -> float:
        return votes.mean(values)

    @property
    def verdicts(self) -> dict[str, tuple[str, str | None]]:
        return {"yes": ("confirmed", None), "no": ("refuted", None)}

    def read_answer(self, text: str) -> str:
        raise ValueError("a yes-or-no bet takes no answer: its outcome is confirmed or refuted")

    def truth(self, outcome: str, answer: str | None) -> int:
        return int(outcome == "confirmed")

    def loss(self, value: float | None, truth: int) -> float:
        return 1.0 if value is None else (value - truth) ** 2
