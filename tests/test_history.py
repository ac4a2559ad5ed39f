import random
from collections import Counter

import pytest

from store.database import Db
from store.errors import Refusal
from store.expenses import cells, edits, packed
from store.expenses.adjustments import OWN_FILE
from store.expenses.cells import Layer
from store.expenses.diff import STORED
from store.records.schema import MIGRATIONS, open_records
from tests.files import CPF, alesp, camara, senado
from tests.world import YEAR


def changes(world):
    return world.db.column("SELECT kind FROM changes ORDER BY snapshot, kind")


def random_row(rng):
    """From few values, so that twins and shared keys are common."""
    return {
        "ideDocumento": rng.choice("0012"),
        "numMes": rng.choice("12"),
        "vlrLiquido": rng.choice(["10", "20", "-5"]),
        "txtNumero": rng.choice("78"),
    }


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))])
def test_after_any_snapshots_the_current_rows_are_the_last_and_order_is_no_change(world, seed, monkeypatch):
    monkeypatch.setattr(packed, "IDS_PER_PART", 4 + seed)
    rng, rows = random.Random(seed), []
    for _ in range(4):
        rows = [row for row in rows if rng.random() < 0.7] + [
            random_row(rng) for _ in range(rng.randint(1, 15))
        ]
        world.load("camara", camara(*rows))
        stored = Counter(
            (row["document"] or "0", row["month"] % 12 + 1, row["cents"], row["number"])
            for row in world.rows()
        )
        assert stored == Counter(
            (row["ideDocumento"], int(row["numMes"]), int(row["vlrLiquido"]) * 100, row["txtNumero"])
            for row in rows
        )
        assert cells.frame(world.db, Layer.BY_CATEGORY, "camara")["cents"].sum() == sum(
            row["cents"] - row["repaid_cents"] for row in world.rows()
        )
        copy = packed.table(world.db, packed.YearFile("camara", YEAR, OWN_FILE)).to_pylist()
        assert copy == sorted(world.rows(", ".join(["id", *STORED])), key=lambda row: row["id"])
        before = world.rows(), changes(world)
        assert world.load("camara", camara(*rng.sample(rows, len(rows)))) == [
            "0 added, 0 edited, 0 removed, 0 restored"
        ]
        assert (world.rows(), changes(world)) == before


def test_removing_one_twin_is_one_removal_and_its_return_keeps_its_id(world):
    world.load("camara", camara({}, {}, {}))
    ids = world.rows("id")
    assert world.load("camara", camara({}, {})) == ["0 added, 0 edited, 1 removed, 0 restored"]
    assert world.load("camara", camara({}, {}, {})) == ["0 added, 0 edited, 0 removed, 1 restored"]
    assert world.rows("id") == ids


def test_an_edit_is_shown_with_its_before_and_after(world):
    world.load(
        "camara",
        camara({}, {"ideDocumento": "2"}),
        camara({"vlrLiquido": "99"}, {"vlrLiquido": "0", "vlrRestituicao": "9.0"}),
    )
    shown = world.says("/mudancas fulana")
    assert "valor: R$ 1.234,50 → R$ 99,00" in shown
    assert "R$ 1.234,50 não consta mais no arquivo" in shown
    assert "devolução de R$ 9,00" in shown


def test_an_edit_stored_as_a_pair_keeps_its_before_and_after(tmp_path):
    names = [migration.__name__ for migration in MIGRATIONS]
    old = Db(tmp_path / "records.db", "records", MIGRATIONS[: names.index("pack_rows")])
    fields = '{"cents": [100, 90], "vendor_name": ["Jo\\u00e3o", "[1]"]}'
    old.execute("INSERT INTO changes VALUES (1, 1, 1, 'edited', ?), (1, 2, 1, 'removed', '{}')", [fields])
    old.close()
    stored = open_records(old.path).column("SELECT fields FROM changes ORDER BY expense")
    assert list(map(edits.decode, stored)) == [
        {"cents": edits.Edit(100, 90), "vendor_name": edits.Edit("João", "[1]")},
        {},
    ]


def test_a_new_party_or_link_is_no_edit(world):
    world.load("camara", camara({}), camara({"sgPartido": "PINV", "urlDocumento": "https://example.org/new"}))
    assert changes(world) == []
    assert world.rows("url") == [{"url": "https://example.org/new"}]
    assert world.db.column("SELECT party FROM legislators") == ["PINV"]


def test_a_senado_row_without_an_id_keeps_its_identity_when_its_vendor_is_edited(world):
    old = {"without": ["COD_DOCUMENTO"]}
    world.load("senado", senado({}, **old), senado({"CNPJ_CPF": CPF, "FORNECEDOR": "Maria Inventada"}, **old))
    assert changes(world) == ["edited"]
    assert "11.222.333/0001-81 → pessoa física" in world.says("/mudancas")


def test_an_alesp_sum_grows_in_place(world):
    assert (
        world.load("alesp", alesp({}), alesp({"Valor": "300.0"}))[1]
        == "0 added, 1 edited, 0 removed, 0 restored"
    )


def test_a_file_of_several_years_is_a_snapshot_of_each_but_a_stray_row_is_not(world):
    world.load("alesp", alesp({}, {"Ano": "2021"}))
    world.load(
        "alesp",
        alesp({"Ano": "2021", "Mes": "12"}, *({"Matricula": str(number)} for number in range(1, 200))),
    )
    assert world.db.pairs("SELECT year, count(*) FROM expenses WHERE removed_in IS NULL GROUP BY year") == {
        2021: 1,
        2022: 200,
    }


def test_an_import_over_a_polled_year_needs_replace(watched):
    with pytest.raises(Refusal, match="--replace"):
        watched.load("camara", camara({}))
    with pytest.raises(Refusal, match="--accept-removals"):
        watched.load("camara", camara({}), replace=True)
    watched.load("camara", camara({}), replace=True, accept_removals=True)
    assert len(watched.rows()) == 1


def test_an_exported_case_keeps_the_party_of_its_month(watched, inflate, deputy):
    inflate()
    watched.db.execute("UPDATE legislators SET party = 'NOVO PARTIDO'")
    own = [case for case in watched.cases() if case["legislator"] == deputy["name"]]
    assert {case["party"] for case in own} == {deputy["party"]}
