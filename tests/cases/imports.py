"""Imported history."""

from cases.base import FERRY, case, import_bet


@case("import-boundary", at="predictions/ferry: resolution.run")
def import_settles_a_bet_made_here(repo, cheat):
    run = import_bet(repo)
    repo.patch(FERRY if cheat else "predictions/old", resolution={"outcome": "refuted", "run": run})


@case("import-boundary", at="predictions/old: resolution.run")
def import_settles_after_a_forecast_here(repo, cheat):
    repo.forecast("old" if cheat else "ferry")
    run = import_bet(repo)
    repo.patch("predictions/old", resolution={"outcome": "confirmed", "run": run})


@case(
    "import-boundary",
    ("ferry", "elsewhere"),
    ("old", "seer"),
    at=["forecasts/ferry/elsewhere: forecasts.0.run", "forecasts/old/seer: forecasts.0.p"],
)
def imported_forecast(repo, cheat, bet, who):
    repo.forecast("otter")
    run = import_bet(repo)
    repo.write("forecasters/elsewhere", name="Elsewhere", run=run)
    repo.write(
        f"forecasts/{bet}/{who}" if cheat else "forecasts/old/elsewhere", forecasts=[{"p": 1, "run": run}]
    )
