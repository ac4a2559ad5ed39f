"""Every source that can be polled or imported. A new one is a module and a line here."""

from store.portals import alesp, camara, camara_votes, ipca, senado, us_house
from store.portals.polling import Source

SOURCES: dict[str, Source] = {
    "camara": camara.SOURCE,
    "senado": senado.SOURCE,
    "alesp": alesp.SOURCE,
    "camara-votes": camara_votes.SOURCE,
    "us-house": us_house.SOURCE,
    "ipca": ipca.SOURCE,
}
VOTE_SOURCES = {"camara-votes": "camara", "us-house": "us-house"}  # With the house of each.
REGISTRY = "registry"  # Asked about one vendor at a time: see `store.registry`.
