"""CEIS and CNEP, the lists of sanctioned companies and people. Only the latest day's file is published."""

import hashlib
from datetime import date, timedelta

from store.database import Db
from store.fetch import dates, tax_ids, values
from store.fetch.feeds import Part
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.registers.entries import Entry
from store.registers.identities import Hasher
from store.registers.records import SANCTIONS, Reach, Sanction
from store.sources.registers import Listing, RegisterSource
from store.text import fold

URL = "https://portaldatransparencia.gov.br/download-de-dados/{list}/{day:%Y%m%d}"
CEIS = "ceis"
CNEP = "cnep"
DAYS_TRIED = 5  # Enough to reach back over a long weekend.
LONGEST_TEXT = 150
MISTYPED_DATES = 0.01  # A larger share is a damaged column.
# Names are never read.
COLUMNS = Columns(
    {
        "tax_id": "CPF OU CNPJ DO SANCIONADO",
        "category": "CATEGORIA DA SANÇÃO|TIPO SANÇÃO",
        "since": "DATA INÍCIO SANÇÃO",
        "until": "DATA FINAL SANÇÃO",
        "body": "ÓRGÃO SANCIONADOR",
        "process": "NÚMERO DO PROCESSO",
        "reach": "ABRAGÊNCIA DA SANÇÃO|ABRANGÊNCIA DA SANÇÃO|ABRAGÊNCIA DEFINIDA EM DECISÃO JUDICIAL",
        "entered": "DATA ORIGEM INFORMAÇÃO|DATA ORIGEM INFORMAÇÕES",
        "fine": "VALOR DA MULTA",  # Only CNEP has it.
    },
    optional=("process", "reach", "entered", "fine"),
)
_REACHES = {
    "no orgao sancionador": Reach.BODY,
    "na esfera e no poder do orgao sancionador": Reach.BRANCH,
    "em todos os poderes da esfera do orgao sancionador": Reach.LEVEL,
    "todas as esferas em todos os poderes": Reach.EVERYONE,
}
_KEY_DIGITS = 24


def read(text: Content) -> Listing:
    table = read_table(text, COLUMNS)
    days = dates.portal_days(table[["since", "until", "entered"]])
    for name in ("since", "until"):
        if (is_unread := (days[name] == "") & table[name].str.contains(r"\d")).mean() > MISTYPED_DATES:
            values.refuse(table[name], is_unread, "is not a date")
    texts = {
        name: tax_ids.masked_names(table[name]).str.slice(0, LONGEST_TEXT) for name in ("category", "body")
    }
    parties = tax_ids.classify(table["tax_id"])
    rows = table.assign(**days, **texts, tax_id=parties["tax_id"], is_person=parties["is_person"])
    is_known = parties["is_valid"] & parties["tax_id"].str.isalnum()
    return Listing(CNEP if "fine" in table.attrs["found"] else CEIS, rows[is_known], days["entered"])


def entries_of(db: Db, listing: Listing) -> list[Entry]:
    """Of rows that differ only in their end, the one that ends last is kept."""
    hasher, found = Hasher(db), []
    for row in listing.rows.sort_values("until").to_dict("records"):
        person = hasher.person(cpf=row["tax_id"]) if row["is_person"] else None
        reach = _REACHES.get(fold(row["reach"]), Reach.UNSTATED)
        sanction = Sanction(
            list=listing.part.upper(),
            category=row["category"],
            body=row["body"],
            reach=reach,
            since=row["since"],
            until=row["until"],
            person=person,
        )
        # The older layout has no code for a sanction, so its key is made of what does not change.
        lasting = [person.id if person else row["tax_id"], row["since"], row["process"], row["category"]]
        digest = hashlib.sha256(fold(" ".join([*lasting, row["body"]])).encode()).hexdigest()
        found.append(
            Entry(f"{listing.part}:{digest[:_KEY_DIGITS]}", "" if person else row["tax_id"], sanction)
        )
    return found


def _parts(today: date) -> list[Part]:
    days = [today - timedelta(back) for back in range(DAYS_TRIED)]
    return [
        Part(name, [URL.format(list=name, day=day) for day in days], is_optional=True, is_dated=True)
        for name in (CEIS, CNEP)
    ]


SOURCE = RegisterSource(
    name=SANCTIONS,
    title={"pt": "Sanções (CEIS e CNEP)", "en": "Sanctions (CEIS and CNEP)"},
    credit={"pt": "da CGU", "en": "the CGU"},
    parts=_parts,
    read=read,
    entries_of=entries_of,
)
