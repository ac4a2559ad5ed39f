"""Reading the registry's reply about one company. Any field but its CNPJ may be blank."""

import re
from collections.abc import Mapping
from decimal import Decimal

import pandas as pd

from store.errors import BadFile
from store.facts import towns
from store.fetch.cpfs import cpfs_in_names
from store.fetch.dates import day_of
from store.fetch.tax_ids import CNPJ_LENGTH, masked_name
from store.registers import names
from store.registers.companies import Company, Partner
from store.registers.identities import Hasher, Person
from store.text import acronym, fold, printable

LONGEST_TEXT = 200

_STATUSES = {"1": "void", "2": "active", "3": "suspended", "4": "unfit", "8": "closed"}
_SIZES = {"1": "micro", "3": "small", "5": "other"}
_HEAD_OFFICE = "1"
_CAMPAIGN = "4090"
# Sole traders, one-person companies and law offices, and rural producers: named after their owners.
_PERSONAL_NATURES = {"2135", "2305", "2313", "2321", "4014", "4081", "4120", _CAMPAIGN}
_COMPANY_AS_PARTNER = "1"
_ACTIVITY_DIGITS = 7


class _Fields:
    def __init__(self, reply: object) -> None:
        self._reply: Mapping[str, object] = reply if isinstance(reply, dict) else {}

    def text(self, key: str) -> str:
        value = self._reply.get(key)
        if isinstance(value, float | Decimal) and value == int(value):  # As a data frame saves a code.
            value = int(value)
        return "" if value is None else printable(str(value))[:LONGEST_TEXT]

    def day(self, key: str) -> str:
        """The registry has had absurd dates, which are left out. Another format is not the registry's."""
        text = self.text(key)
        if text and not re.match(r"\d{1,4}-\d\d-\d\d(?!\d)", text):
            raise BadFile(f"{key} is {text[:20]!r}, and not a date written as YYYY-MM-DD")
        return day_of(text[:10], day_first=True) if text.startswith(("19", "20")) else ""

    def items(self, key: str) -> list["_Fields"]:
        value = self._reply.get(key)
        return [_Fields(item) for item in value] if isinstance(value, list) else []


def cnpj_of(reply: object) -> str:
    cnpj = re.sub(r"[^0-9A-Z]", "", _Fields(reply).text("cnpj").upper())
    if not 0 < len(cnpj) <= CNPJ_LENGTH:
        raise BadFile("the reply is not a company")
    return cnpj.zfill(CNPJ_LENGTH)


def read(reply: object, hasher: Hasher) -> Company:
    cnpj_of(reply)  # It refuses a reply that is not a company.
    fields = _Fields(reply)
    capital = fields.text("capital_social")
    return Company(
        name="" if _is_named_after_someone(fields) else fields.text("razao_social"),
        status=_STATUSES.get(fields.text("situacao_cadastral").lstrip("0"), "unknown"),
        status_since=fields.day("data_situacao_cadastral"),
        reason=fields.text("descricao_motivo_situacao_cadastral"),
        opened=fields.day("data_inicio_atividade"),
        is_head_office=fields.text("identificador_matriz_filial") == _HEAD_OFFICE,
        is_campaign=fields.text("codigo_natureza_juridica") == _CAMPAIGN,
        mei_since=fields.day("data_opcao_pelo_mei") if _was_mei(fields) else "",
        mei_until=fields.day("data_exclusao_do_mei"),
        activity=fields.text("cnae_fiscal_descricao").strip("*"),
        town="-".join(filter(None, [fields.text("municipio"), acronym(fields.text("uf"))])),
        town_code=_town_code(fields),
        activities=_activities(fields),
        capital_cents=round(Decimal(capital) * 100) if re.fullmatch(r"\d{1,14}(\.\d+)?", capital) else None,
        size=_SIZES.get(fields.text("codigo_porte").lstrip("0"), ""),
        address=_address(fields, hasher),
        owner=_owner(fields, hasher),
        partners=tuple(_partner(partner, hasher) for partner in _people(fields)),
    )


def _people(fields: _Fields) -> list[_Fields]:
    return [
        partner
        for partner in fields.items("qsa")
        if partner.text("nome_socio") and partner.text("identificador_de_socio") != _COMPANY_AS_PARTNER
    ]


def _partner(fields: _Fields, hasher: Hasher) -> Partner:
    person = hasher.person(fields.text("nome_socio"), fields.text("cnpj_cpf_do_socio"))
    return Partner(person, fields.day("data_entrada_sociedade"))


def _owner(fields: _Fields, hasher: Hasher) -> Person | None:
    """A firm with no partners may be a sole trader's, whose legal name is the owner's."""
    name = fields.text("razao_social")
    cpf = cpfs_in_names(pd.Series([name]))[0] if masked_name(name) != name else ""
    may_be_sole = name and not _people(fields) and names.may_be_a_persons(fold(name))
    return hasher.person(name, cpf) if cpf or may_be_sole else None


def _is_named_after_someone(fields: _Fields) -> bool:
    """Where the legal nature is not given, it may be."""
    nature = fields.text("codigo_natureza_juridica")
    name = fields.text("razao_social")
    is_personal = not nature or nature in _PERSONAL_NATURES or _was_mei(fields) or masked_name(name) != name
    partners = [" ".join(names.words_of(partner.text("nome_socio"))) for partner in _people(fields)]
    return is_personal or any(partner in " ".join(names.words_of(name)) for partner in partners)


def _was_mei(fields: _Fields) -> bool:
    return fields.text("opcao_pelo_mei") == str(True) or bool(fields.day("data_exclusao_do_mei"))


def _town_code(fields: _Fields) -> str:
    codes = [fields.text("codigo_municipio_ibge"), fields.text("codigo_municipio")]
    found = [town for code in codes if code and (town := towns.by_code(code))]
    if not found and fields.text("uf"):
        found = towns.named(fields.text("municipio"), acronym(fields.text("uf")))
    return found[0].ibge_code if found else ""


def _activities(fields: _Fields) -> tuple[str, ...]:
    """The CNAE codes, the main one first. None without the main one, as the rest would pass for all."""
    main = _activity_code(fields.text("cnae_fiscal"))
    if not main:
        return ()
    others = [_activity_code(item.text("codigo")) for item in fields.items("cnaes_secundarios")]
    return (main, *filter(None, others))


def _activity_code(text: str) -> str:
    """Empty for a blank, or for all zeros."""
    digits = re.sub(r"\D", "", text).lstrip("0")
    return digits.zfill(_ACTIVITY_DIGITS) if digits else ""


def _address(fields: _Fields, hasher: Hasher) -> str:
    """Only one with a street number, since a whole small town may share a postcode."""
    postcode = re.sub(r"\D", "", fields.text("cep"))
    number = re.sub(r"\D", "", fields.text("numero"))
    if not postcode or not number.strip("0"):
        return ""
    parts = [postcode, fold(fields.text("logradouro")), number.lstrip("0"), fold(fields.text("complemento"))]
    return hasher.label("address", "|".join(parts))
