"""Fitting and storing the models of one legislature's votes."""

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.voting.legislature import AXES, fit_legislature
from analysis.voting.profiles import MIN_VOTES
from analysis.voting.summaries import TooEarlyForVotes, VoteSummary
from store.cases import events
from store.database import Db
from store.people import legislators
from store.records import models, ticks
from store.votes import frames, results

SURPRISE_SCORE = 2  # Less the ballot's chance, so that the least likely is told first.


def model_legislature(db: Db, house: str, legislature: int, now: float) -> int:
    """Returns how many members have a position."""
    ballots = frames.ballots(db, house, legislature)
    roll_calls = frames.roll_calls(db, house, legislature)
    # More threads would only spin while they wait, and their number would show in the last digits.
    with threadpool_limits(1):
        fitted = fit_legislature(ballots, roll_calls, _previous_map(db, house, legislature))
    with db.writing():
        results.clear(db, house, legislature)
        models.delete(db, house, VoteSummary, legislature)
        if legislature == max(frames.legislatures(db, house)):
            models.delete(db, house, TooEarlyForVotes)
            if fitted is None:
                models.save(db, house, TooEarlyForVotes(legislature, len(roll_calls), MIN_VOTES))
        if fitted:
            results.save(db, house, legislature, fitted.positions, fitted.profiles, fitted.surprises)
            models.save(db, house, fitted.summary, legislature)
            _announce(db, house, legislature, fitted.surprises.join(roll_calls, "roll_call"), now)
        # Also while it is too early, or the first map would announce votes that are months old.
        db.remember(_announced_key(house, legislature), ticks.head(db))
    return len(fitted.positions) if fitted else 0


def _previous_map(db: Db, house: str, legislature: int) -> pd.DataFrame | None:
    positions = results.positions(db, house, legislature) or results.positions(db, house, legislature - 1)
    return pd.DataFrame(map(vars, positions)).set_index("legislator")[AXES] if positions else None


def _announced_key(house: str, legislature: int) -> str:
    return f"announced {house} votes {legislature}"


def _announce(db: Db, house: str, legislature: int, surprises: pd.DataFrame, now: float) -> None:
    """Only ballots that arrived since the last fit are news, whatever a refit makes of older ones."""
    refs = {person.id: person.ref for person in legislators.everyone(db)}
    announced_through = db.recall(_announced_key(house, legislature), 0)
    for vote in surprises[surprises["news_in"] > announced_through].to_dict("records"):
        name = f"vote:{vote['code']}:{refs[vote['legislator']]}"
        score = SURPRISE_SCORE - vote["chance"]
        event = events.Event("vote", name, house, vote["legislator"], subject=vote["code"], score=score)
        events.append(db, event, now)
