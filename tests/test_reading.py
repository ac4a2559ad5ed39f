import io
import json
import random
import zipfile

import pandas as pd
import pytest
from validate_docbr import CNPJ as CnpjOracle
from validate_docbr import CPF as CpfOracle

from store.errors import BadFile, Refusal
from store.fetch import amounts, dates, files, tax_ids, zips
from store.months import month_of
from store.registers import prices
from store.sources.camara import expenses as camara_reader
from tests.files import CNPJ, CPF, OTHER_CNPJ, alesp, alesp_portal, camara, senado, senado_service
from tests.world import World

ROWS = [
    {},
    {
        "ideDocumento": "7000002",
        "txtCNPJCPF": "042.520.110/0011-0",
        "vlrLiquido": "-20.05",
        "datEmissao": "2022-03-02T00:00:00",
    },
]


def read(content):
    return camara_reader.read(files.File.unpacked(io.BytesIO(content), "").text).rows.reset_index(drop=True)


def zipped(content, name="Ano-2022.csv", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", method) as folder:
        folder.writestr(name, content)
    return archive.getvalue()


def resaved(first, second, **options):
    return camara(ROWS[0] | first, ROWS[1] | second, **options)


@pytest.mark.parametrize(
    "content",
    [
        zipped(camara(*ROWS)),
        camara(*ROWS, without=["datPagamentoRestituicao"]),
        camara(*ROWS, separator=",", encoding="cp1252"),
        camara(*ROWS, separator="\t", quote="", encoding="utf-16"),
        camara(*ROWS, title="Gastos de 2022;;\n\n").replace(b"\n", b"\r\n") + b";;;\r\n\r\n",
        camara(*ROWS).replace(b"vlrLiquido", b" VLRLIQUIDO "),
        resaved({"vlrLiquido": "R$ 1.234,50"}, {"vlrLiquido": "(20,05)"}),
        resaved({"vlrLiquido": "1,234.50"}, {}),
        resaved({"datEmissao": "15/03/2022 00:00"}, {"datEmissao": "02/03/2022 00:00"}),
        resaved({"datEmissao": "3/15/22"}, {"datEmissao": "3/2/22"}),
        resaved({"datEmissao": "15-mar-2022"}, {"datEmissao": "44622"}),
        resaved({"txtCNPJCPF": CNPJ, "ideCadastro": "900001.0"}, {"txtCNPJCPF": OTHER_CNPJ.lstrip("0")}),
    ],
    ids=lambda _: "",
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_clean_result(content):
    pd.testing.assert_frame_equal(read(content), read(camara(*ROWS)))


def test_the_oldest_layout_is_read_and_gets_receipt_links():
    old = {"vlrLiquido": "1234,5", "txtCNPJCPF": CNPJ, "datEmissao": "2022-03-15 00:00:00"}
    without = ["cpf", "urlDocumento", "datPagamentoRestituicao"]
    rows = read(camara(old, old | {"indTipoDocumento": "4"}, without=without, quote="", encoding="utf-8"))
    assert rows["cents"].tolist() == [123450, 123450]
    assert rows["url"][0].endswith("/documentos/publ/9001/2022/7000001.pdf")
    assert rows["url"][1].endswith("?ideDocumentoFiscal=7000001")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html>Erro</html>", "HTML page"),
        (zipped(camara({}))[:-30], "corrupt"),
        (zipped(b"x", "[Content_Types].xml"), "save it as CSV"),
        (camara(), "no rows"),
        (camara({}, without=["vlrLiquido"]), "lacks the column vlrLiquido"),
        (camara({}, {})[:-90], "cut short"),
        (senado({}), "right source|lacks the column"),
        (camara({"txtCNPJCPF": "1,12223E+13"}), "lost its digits"),
        (camara({"vlrLiquido": "1.234"}), "ambiguous"),
        (camara({"vlrLiquido": "1.234"}, {"vlrLiquido": "2.5"}), "fractions of a cent"),
        (camara({"vlrLiquido": "doze"}), "row 1: the net value 'doze' is not an amount"),
        (camara({"datEmissao": "01/02/2022"}), "day or month first"),
        (camara({"datEmissao": "########"}), "not a date"),
        (camara({"ideCadastro": "n/d"}), "the deputy id 'n/d' is not an id"),
        (camara({"numMes": "13"}), "from 1 to 12"),
        (camara({"txtFornecedor": "x" * 30_000}), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_its_cause_and_loses_nothing(world, content, cause):
    world.load("camara", camara({}))
    with pytest.raises(Refusal, match=cause):
        world.load("camara", content)
    assert world.rows("cents") == [{"cents": 123450}]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED, zipfile.ZIP_BZIP2])
def test_a_zip_of_many_chunks_unpacks_whole_and_a_changed_byte_is_refused(monkeypatch, method):
    monkeypatch.setattr(zips, "_CHUNK_BYTES", 500)
    noise = random.Random(1).randbytes(3000)  # It cannot be compressed, so only the checksum guards it.
    content = b"0" * 20_000 + noise + b"1" * 20_000
    assert files.File.unpacked(io.BytesIO(zipped(content, method=method)), "").content[:] == content
    if method != zipfile.ZIP_BZIP2:
        archive = zipped(noise, method=method).replace(noise[1000:1004], b"oops")
        with pytest.raises(BadFile, match="corrupt"):
            files.File.unpacked(io.BytesIO(archive), "")


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with pytest.raises(BadFile, match="over the limit"):
        files.File.unpacked(io.BytesIO(zipped(b"0" * 20_000)), "")


def test_xml_entities_are_never_expanded(world, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    declaration = f'?><!DOCTYPE despesas [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
    with pytest.raises(Refusal, match="entities"):
        world.load("alesp", alesp({}).replace(b"?>", declaration).replace(b"&amp;", b"&x;"))
    assert not world.rows()


def test_any_spelling_of_an_amount_gives_its_cents():
    rng = random.Random(1)
    expected = [rng.randrange(-(10**9), 10**9) // rng.choice([1, 1000, 10**6]) for _ in range(500)]
    swap = str.maketrans(",.", ".,")
    for spell in ("{:.2f}".format, "{:,.2f}".format, lambda value: f"R$ {value:,.2f}".translate(swap)):
        assert amounts.cents(pd.Series([spell(amount / 100) for amount in expected])).tolist() == expected


def test_any_spelling_of_a_time_orders_votes_alike():
    assert set(map(dates.time_of, ["2026-03-18T17:12:30", "3/18/26 5:12 PM", "46099,717014"])) == {"17:12"}


def test_check_digits_agree_with_an_independent_library():
    rng = random.Random(2)
    for oracle, width, alphabet in ((CpfOracle(), 11, "0123456789"), (CnpjOracle(), 14, "0123456789ABCXYZ")):
        good = tax_ids.with_check_digits(["".join(rng.choices(alphabet, k=width - 2)) for _ in range(200)])
        ids = good + [code[:-1] + rng.choice("0123456789") for code in good]
        assert tax_ids.are_valid(pd.Series(ids), width).tolist() == [oracle.validate(code) for code in ids]


def test_tax_ids_are_told_apart():
    spellings = [
        "12.ABC.345/01DE-35",
        "529.982.247/25  -",
        "000.000.000/0000-7",
        "",
        "00.000.000/0001-91",
        "11222333000180",
    ]
    table = tax_ids.classify(pd.Series(spellings))
    assert table["tax_id"].tolist() == ["12ABC34501DE35", CPF, "", "", "00000000000191", "11222333000180"]
    assert table.loc[table["tax_id"] != "", ["is_person", "is_valid"]].to_numpy().tolist() == [
        [False, True],
        [True, True],
        [False, True],
        [False, False],
    ]


def test_nothing_private_reaches_the_database(world):
    world.load(
        "camara",
        camara(
            {"txtCNPJCPF": CPF, "txtFornecedor": f"MARIA INVENTADA {CPF}", "txtNumero": "529.982.247-25"},
            {"numSubCota": "9", "txtNumero": "QWXZPK", "txtPassageiro": "Sicrano Privado"},
        ),
    )
    world.load("senado", senado({"TIPO_DESPESA": "Passagens aéreas", "DOCUMENTO": "QWXZPK"}))
    stored = "\n".join(world.db.conn.iterdump())
    assert "MARIA INVENTADA ***" in stored
    assert not [secret for secret in (CPF, "529.982", "11144477735", "QWXZPK", "Privado") if secret in stored]


def test_unescaped_quotes_in_the_senados_csv_shift_no_column(world):
    world.load(
        "senado",
        senado(
            {"FORNECEDOR": 'Casa "Mar; Sol"'},
            {"DETALHAMENTO": 'duas\r\nlinhas "a'},
            {"VALOR_REEMBOLSADO": ",5"},
        ),
    )
    assert world.rows("cents, document") == [
        {"cents": cents, "document": "2100001"} for cents in (16500, 16500, 50)
    ]
    assert world.rows()[0]["vendor_name"] == 'Casa "Mar; Sol"'


def test_a_company_is_one_vendor_across_houses_and_a_placeholder_is_none(world):
    world.load("camara", camara({}, {"txtCNPJCPF": "000.000.000/0001-0"}))
    world.load("senado", senado_service({}))
    world.load("alesp", alesp_portal({}, {"cnpj": None, "fornecedor": "PEDÁGIO"}))
    assert [row["vendor"] for row in world.rows()] == [1, 0, 1, 1, 0]
    assert "R$ 1.650,00 em 3 registros de 3 gabinetes" in world.says(f"/fornecedor {CNPJ}")


def test_both_ipca_series_give_the_same_factors_and_later_months_take_the_last_index(world):
    january = month_of(2022, 1)
    changes = [{"data": "01/03/2022", "valor": "-1.00"}, {"data": "01/02/2022", "valor": "10.00"}]
    levels = [
        {"V": "Valor", "D3C": "Mês"},
        {"V": "5000", "D3C": "202201"},
        {"V": "5500", "D3C": "202202"},
        {"V": "...", "D3C": "202203"},
    ]
    for series in (changes, levels):
        world.load("ipca", json.dumps(series).encode())
        factors = prices.factors(world.db, [january, january + 9], january + 2)
        assert list(factors.values()) == pytest.approx([1.089, 1])


def shifted_senado(date):
    """Quotes in a vendor's name swallowed a separator, so the id stands where the amount should."""
    sound = [{"COD_DOCUMENTO": str(2_100_000 + number)} for number in range(300)]
    return senado(
        *sound, {"DATA": date, "DETALHAMENTO": "165", "VALOR_REEMBOLSADO": "2141702", "COD_DOCUMENTO": ""}
    )


@pytest.mark.parametrize("date", ["Almoço com Sicrano Privado", "", "12"])
def test_a_shifted_row_never_becomes_an_amount(world, date):
    with pytest.raises(Refusal, match=r"row 301: .*shifted") as refusal:
        world.load("senado", shifted_senado(date))
    assert "Sicrano" not in str(refusal.value)


def test_invoice_numbers_that_a_spreadsheet_spoilt_are_left_blank_with_a_warning(world):
    [detail] = world.load("senado", senado({}, {"DOCUMENTO": "2,02E+14"}, {"DOCUMENTO": "4,51234E+12"}))
    assert "left blank (2)" in detail
    assert [row["number"] for row in world.rows()] == ["42", "", ""]


def test_a_padded_invoice_number_is_not_taken_for_a_cpf(world):
    world.load("senado", senado({"DOCUMENTO": "00000010405"}))
    assert world.rows("number") == [{"number": "10405"}]


def test_names_and_numbers_are_stored_as_plain_text(world):
    name = "Hotel\xa0\x1b[31mSão\x1b[0m\x00 \u200bJoão\t Ltda"
    world.load(
        "camara",
        camara({"txtFornecedor": name, "txtNumero": "000.011.150", "vlrLiquido": "１２.５", "numMes": "３"}),
    )
    assert world.rows("vendor_name, number, cents") == [
        {"vendor_name": "Hotel São João Ltda", "number": "11.150", "cents": 1250}
    ]


def test_a_fields_limit_counts_characters(world):
    assert world.load("camara", camara({"txtTrecho": "ã" * 20_000}))[0].startswith("1 added")
    with pytest.raises(Refusal, match="20,000 characters"):
        world.load("camara", camara({"txtTrecho": "ã" * 20_001}))


def test_only_a_tag_is_kept_of_the_senados_free_text(world):
    texts = ["Combustível de aeronave com Sicrano Privado", "Duas diárias de hotel", "Sicrano Privado"]
    world.load("senado", senado(*({"DETALHAMENTO": text} for text in texts)))
    assert [row["purpose"] for row in world.rows()] == ["aircraft_fuel", "lodging", ""]
    assert "Sicrano" not in "".join(world.db.conn.iterdump())


def test_a_private_vendors_code_is_the_same_in_any_order_and_after_the_records_are_lost(world, tmp_path):
    files = [
        (
            "camara",
            camara(
                {"txtCNPJCPF": "11144477735", "txtFornecedor": "Ana Inventada"},
                {"txtCNPJCPF": CPF, "txtFornecedor": "Maria Inventada"},
            ),
        ),
        (
            "senado",
            senado_service({"cpfCnpj": f"{CPF[:3]}.***.***-{CPF[-2:]}", "fornecedor": "MARIA INVENTADA"}),
        ),
    ]
    key = world.db.path.with_name("hash.key").read_text()
    (tmp_path / "again").mkdir()
    (tmp_path / "again/hash.key").write_text(key)
    codes = []
    for home, order in ((world, files), (World(tmp_path / "again"), files[::-1])):
        for source, content in order:
            home.load(source, content)
        codes.append(home.db.pairs("SELECT name, code FROM vendors"))
    assert codes[0] == codes[1]
    assert len(codes[0]) == 2
    assert key.strip().encode() not in b"".join(
        file.read_bytes() for file in world.home.path.glob("records.db*")
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
def test_a_file_longer_than_its_opening_is_read_in_the_encoding_that_it_opens_in(monkeypatch, encoding):
    monkeypatch.setattr(files, "MEGABYTE", 1000)
    title = "\ufeff" if encoding == "utf-16-be" else ""
    assert set(read(camara(*[{}] * 9, encoding=encoding, title=title))["vendor_name"]) == {"Hotel São João"}


def test_a_file_that_changes_its_encoding_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MEGABYTE", 1000)
    with pytest.raises(BadFile, match="another encoding"):
        read(camara(*[{}] * 9) + camara({}, encoding="cp1252").partition(b"\n")[2])


def test_an_amount_in_a_text_is_not_taken_for_a_cpf():
    assert tax_ids.masked_name("R$ 200.000.000,00 a 529.982.247-25") == f"R$ 200.000.000,00 a {tax_ids.MASK}"
