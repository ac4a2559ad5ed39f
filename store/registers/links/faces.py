"""The people behind vendors: a payee who is one, a firm's owner, and its partners."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from store.database import Db, listed
from store.expenses import payees
from store.fetch.tax_ids import ROOT_LENGTH
from store.registers import companies, entries, names
from store.registers.companies import Company
from store.registers.entries import By, History, Stored
from store.registers.identities import Hasher, Match, Person
from store.registers.links.model import Through

# Of a firm's money. A clerk sometimes types the customer's name for the firm's, as on a telephone bill.
LEAST_SHARE_UNDER_NAME = 0.1


@dataclass(frozen=True)
class Face:
    vendor: int
    person: Person
    through: Through
    joined: str = ""
    registry_entry: History | None = None  # If that is what says so.
    left: str = ""
    other_branch: str = ""


class Faces:
    """Few vendors match anyone, so they are filed under their hashes, and their faces made on a match."""

    def __init__(self, db: Db, hasher: Hasher, vendors: Collection[int]) -> None:
        self._db, self._hasher = db, hasher
        rows = db.execute(
            "SELECT id, code, is_person, name FROM vendors WHERE id IN (SELECT value FROM json_each(?))",
            [listed(vendors)],
        ).fetchall()
        self.codes: dict[int, str] = {vendor: code for vendor, code, _, _ in rows}
        self.by_root: dict[str, list[int]] = defaultdict(list)
        for vendor, code, is_person, _ in rows:
            if not is_person:
                self.by_root[code[:ROOT_LENGTH]].append(vendor)
        self._people = {vendor: name for vendor, _, is_person, name in rows if is_person}
        self._impersonal: set[int] = set()  # The registry has them under a name that is no person's.
        self._in_registry: dict[int, list[Face]] = defaultdict(list)
        self._names: dict[int, list[str]] = defaultdict(list)  # In the houses' own files, as are the CPFs.
        self._cpfs: dict[int, list[str]] = defaultdict(list)
        self.by_id: dict[str, list[int]] = defaultdict(list)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        self._file_registered()
        self._file_published(vendors)
        self.by_id.pop("", None)
        self.by_name.pop("", None)

    def _file_registered(self) -> None:
        for face in self._registered(self._db):
            self._in_registry[face.vendor].append(face)
            self.by_id[face.person.id].append(face.vendor)
            self.by_name[face.person.name].append(face.vendor)

    def _file_published(self, vendors: Collection[int]) -> None:
        """Any firm's name may be its owner's."""
        among, ids = "WHERE vendor IN (SELECT value FROM json_each(?))", [listed(vendors)]
        for vendor, cpf in self._db.execute(f"SELECT vendor, id FROM owner_ids {among}", ids):
            self._cpfs[vendor].append(cpf)
            self.by_id[cpf].append(vendor)
        spellings = self._db.execute(f"SELECT vendor, folded FROM vendor_names {among}", ids)
        for vendor, name in [*spellings, *self._people.items()]:
            if vendor in self._people or names.may_be_a_persons(name):
                self._names[vendor].append(name)
                self.by_name[self._hasher.name(names.words_of(name))].append(vendor)

    def _registered(self, db: Db) -> Iterator[Face]:
        """Owners and partners are the whole company's, so its newest entry speaks for every branch."""
        found = entries.find(db, companies.REGISTER, Company, By.ROOT, self.by_root)
        newest: dict[str, Stored[Company]] = {}
        for stored in sorted(found, key=lambda one: (one.history.last_seen, len(one.record.partners))):
            newest[stored.cnpj[:ROOT_LENGTH]] = stored
        for root, stored in newest.items():
            company, entry = stored.record, stored.history
            for vendor in self.by_root[root]:
                if company.name:
                    self._impersonal.add(vendor)
                if company.owner:
                    yield Face(vendor, company.owner, Through.OWNER, company.opened, entry)
                for partner in company.partners:
                    yield Face(
                        vendor, partner.person, Through.PARTNER, partner.joined, entry, partner.last_listed
                    )

    def matching(self, person: Person) -> list[tuple[Face, Match]]:
        vendors = dict.fromkeys([*self.by_id.get(person.id, ()), *self.by_name.get(person.name, ())])
        faces = dict.fromkeys(
            face for vendor in vendors for face in (*self._in_registry[vendor], *self._published(vendor))
        )
        return [
            (face, match) for face in faces if (match := face.person.match(person)) and self._is_sound(face)
        ]

    def _published(self, vendor: int) -> Iterator[Face]:
        through = Through.VENDOR if vendor in self._people else Through.OWNER
        owners = [face.person.id for face in self._in_registry[vendor] if face.through is Through.OWNER]
        for person in map(self._hasher.person, self._names[vendor]):
            # With the owner's CPF beside it, the name cannot be taken for a namesake's.
            for cpf in self._cpfs[vendor] or owners or [person.id]:
                yield Face(vendor, replace(person, id=cpf), through)

    def _is_sound(self, face: Face) -> bool:
        """Whether a name on a firm's invoices can be taken for its owner's."""
        if face.registry_entry or face.through is Through.VENDOR:
            return True
        if face.vendor in self._impersonal:
            return False
        company = min(branch.id for branch in payees.branches(self._db, face.vendor))
        paid = self._db.pairs("SELECT name, sum(cents) FROM payees WHERE company = ? GROUP BY 1", [company])
        under_name = sum(
            cents for name, cents in paid.items() if self._hasher.person(name).name == face.person.name
        )
        return bool(under_name >= LEAST_SHARE_UNDER_NAME * sum(paid.values()))
