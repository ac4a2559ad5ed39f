"""Any question about spending agrees with plain pandas, and so does every button that its answer offers."""

import io
import random

import pandas as pd
import pytest

from bot.chat.conversation import figures
from bot.cli.demo.files import cnpj_spelling, expense_csv
from bot.cli.demo.parliament import Parliament
from store.facts.states import REGION_OF
from store.fetch.tax_ids import with_check_digits
from store.months import month_of
from tests.files import CPF, senado
from tests.operating import shell
from tests.questions import KINDS, Asker, by_pandas, disagreements, tidy
from tests.world import FUEL, World

COMPLETE = {
    "camara": range(month_of(2021, 1), month_of(2022, 6)),
    "senado": range(month_of(2022, 1), month_of(2022, 8)),
}


def eventful(rows):
    """A change of party, a late arrival, a leadership, branches, a private vendor, none, and repayments."""
    rows = rows.astype({"ideCadastro": str, "txtCNPJCPF": object}).assign(vlrRestituicao=0.0)
    first, second, third = rows["ideCadastro"].unique()[:3]
    if rows["numAno"].iloc[0] == 2022:
        rows.loc[rows["ideCadastro"] == first, "sgPartido"] = "PNOVO"
    else:
        rows = rows[(rows["ideCadastro"] != second) | (rows["numMes"] > 9)].copy()
    rows.loc[rows["ideCadastro"] == third, ["ideCadastro", "sgUF", "sgPartido"]] = ""
    at_a_branch = rows.index[(rows["numSubCota"] == FUEL) & (rows.index % 3 == 0)]
    roots = rows.loc[at_a_branch, "txtCNPJCPF"].str.replace(r"\D", "", regex=True).str[:8]
    rows.loc[at_a_branch, "txtCNPJCPF"] = list(map(cnpj_spelling, with_check_digits(list(roots + "0002"))))
    rows.loc[rows.index[5::41], ["txtCNPJCPF", "txtFornecedor"]] = CPF, "Maria Inventada"
    rows.loc[rows.index[7::43], "txtCNPJCPF"] = ""
    repayments = rows.iloc[::53].assign(vlrRestituicao=lambda some: (some["vlrLiquido"] / 3).round(2))
    return pd.concat([rows, repayments.assign(vlrLiquido=0, vlrDocumento=0)])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    built, parliament = World(tmp_path_factory.mktemp("questions")), Parliament(seed=3, members=24)
    years = [eventful(parliament.expenses(year, months, 9)) for year, months in ((2021, 12), (2022, 8))]
    built.load("camara", *map(expense_csv, years))
    cnpjs = parliament.vendors["txtCNPJCPF"].tolist()
    senators = [
        {"SENADOR": name, "MES": str(month), "COD_DOCUMENTO": f"{month}{place}"}
        | {"VALOR_REEMBOLSADO": f"{month * 97 + place * 13},5", "CNPJ_CPF": cnpjs[(month + place) % 5]}
        for month in range(1, 11)
        for place, name in enumerate(["JOSÉ SENATORIAL", "RITA VETUSTA", "OTO PATRÍCIO"])
    ]
    built.load("senado", senado(*senators))
    return built


def read_export(text):
    return pd.read_csv(io.StringIO(text), dtype={"legislator_id": str, "vendor_id": str})


@pytest.fixture(scope="module")
def frame(world):
    return tidy(read_export(shell(world, "export", "expenses", "--lang", "en").out))


def ask(world, text):
    found = figures(world.home, str(text), world.now)
    assert found.get("unused_words") == [], (str(text), found)
    return found


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [16, pytest.param(200, marks=pytest.mark.slow)])
def test_a_random_question_is_answered_as_pandas_answers_it(world, frame, kind, count):
    asker = Asker(frame, random.Random(count))
    for asked in (asker.ask(kind) for _ in range(count)):
        expected = by_pandas(frame, asked, COMPLETE)
        assert disagreements(asked, ask(world, asked)["answer"], expected) == {}, str(asked)


def total_of(answer):
    return answer["total"].get("cents")


def sides_of(answer):
    """Each total in an answer, by the end of the labels of the buttons that lead to its rows."""
    if "one" in answer:
        return {" A": answer["one"]["total"], " B": answer["other"]["total"]}
    return {"(before)": answer.get("before"), "": answer["total"]}


def settled(answer):
    """The question as it was answered, less the party that a legislator's name is shown with."""
    question = dict(answer.get("question") or {"filters": answer["filters"]})
    for side in {"filters", "against"} & question.keys():
        if question[side] and question[side]["person"]:
            question[side] = question[side] | {"person": question[side]["person"]["legislator_id"]}
    return question


def check_button(world, answer, button):
    command, label = button.command.split()[0], button.label
    pressed = ask(world, button.command)["answer"]
    if label.startswith(("Receipts", "Download CSV")):
        total = next(total for end, total in sides_of(answer).items() if label.endswith(end))
        assert (total_of(pressed), pressed["total"]["rows"]) == (total["cents"], total["rows"])
        if command == "/export":
            rows = read_export(world.ask(button.command).file.content.decode())
            assert (round(rows["net_value"].sum() * 100), len(rows)) == (total["cents"], total["rows"])
    elif label.startswith("Next"):
        assert pressed["page"]["number"] == answer["page"]["number"] + 1
        assert settled(pressed) | {"page": 0} == settled(answer) | {"page": 0}
    elif label.isdigit():
        entry = answer["entries"][int(label) - 1]
        is_monthly = answer["question"]["measure"] == "monthly"
        assert (pressed["rate"]["cents"] if is_monthly else total_of(pressed) or 0) == entry["cents"]
    elif command in ("/top", "/compare") and label not in ("Câmara", "Senado"):
        before, after = settled(answer)["filters"], settled(pressed)["filters"]
        assert {name: value for name, value in before.items() if value and after[name] != value} == {}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_each_button_asks_the_question_that_it_came_from(world, frame, kind, count):
    asker, ours = Asker(frame, random.Random(count)), ("/spending", "/top", "/receipts", "/export", "/vendor")
    for asked in (asker.ask(kind) for _ in range(count)):
        answer = ask(world, asked)["answer"]
        buttons = [button for row in world.ask(str(asked)).keyboard for button in row]
        commands = [button.command.split()[0] for button in buttons]
        assert "/export" in commands or not total_of(answer.get("one", answer))
        for button, command in zip(buttons, commands, strict=True):
            if command in ours or command == f"/{kind}":
                try:
                    check_button(world, answer, button)
                except AssertionError as error:
                    error.add_note(f"{asked} offered {button}")
                    raise


def test_the_pages_of_a_ranking_and_what_it_leaves_out_add_up_to_its_total(world):
    for grouping in ("legislators", "parties", "vendors"):
        first = ask(world, f"/top total {grouping} mar 2022")["answer"]
        pages = range(1, first["page"]["count"] // first["page"]["size"] + 2)
        entries = {
            entry["place"]: entry["cents"]
            for page in pages
            for entry in ask(world, f"/top total {grouping} mar 2022 p{page}")["answer"]["entries"]
        }
        assert first["unranked_cents"] > 0
        assert sum(entries.values()) + first["unranked_cents"] == total_of(first)


def test_no_list_of_people_mixes_houses_unasked_but_a_vendors_page_spans_them(world, frame):
    def houses(question, field):
        return {part["group"]["person"]["house"] for part in ask(world, question)["answer"][field]}

    assert houses("/top total least 2022", "entries") == {"camara"}
    assert houses("/top total least all houses 2022", "entries") == {"camara", "senado"}
    assert houses("/top travel", "entries") == {"senado"}
    assert houses("/spending oct 2022", "legislators") == {"senado"}
    assert ask(world, "/spending 2022")["answer"]["rate"]["house"] == "camara"
    cnpj = frame.loc[frame["house"] == "senado", "vendor_id"].iloc[0]
    assert houses(f"/vendor {cnpj} 2022", "clients") == {"camara", "senado"}


def test_a_legislator_is_shown_and_summed_with_the_party_of_the_time(world, frame):
    own = frame[frame["legislator"] == frame.loc[frame["party"] == "PNOVO", "legislator"].iloc[0]]
    name, former = own["legislator"].iloc[0], own.loc[own["year"] == 2021, "party"].iloc[0]
    for command in ("/spending", "/receipts", "/top months"):
        assert f"{name} ({former}-" in world.says(f"{command} {name} 2021")
    assert "PNOVO" not in world.says("/top total parties 2021")
    in_former = ask(world, f"/spending {name} {former} 2021-2022")["answer"]
    assert total_of(in_former) == own.loc[own["year"] == 2021, "cents"].sum()


def test_a_ranking_that_names_a_legislator_gives_their_place_on_any_page(world):
    last = ask(world, "/top least 2021")["answer"]["entries"][0]["group"]
    found = ask(world, f"/top {last['name']} 2021")["answer"]
    assert found["own_entry"]["place"] == found["page"]["count"]
    assert f"{found['page']['count']}. {last['name']}" in world.says(f"/top {last['name']} 2021")


def test_two_periods_are_compared_month_beside_month(world, frame):
    lines = ask(world, "/compare months camara 2021 x 2022")["answer"]["lines"]
    by_month = frame[frame["house"] == "camara"].groupby("month")["cents"].sum().tolist()
    assert [line["one"]["cents"] for line in lines] == by_month[:12]
    assert [line["other"]["cents"] for line in lines] == [*by_month[12:], None, None, None, None]


def test_growth_is_of_the_months_that_are_complete_in_both_periods_and_says_so(world):
    shown = world.says("/top growth categories 2022")
    assert "Jan/2022–May/2022" in shown
    assert "Against Câmara · Jan/2021–May/2021" in shown
    assert "only the months that are complete in both" in shown


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("/spending fuel lodging 2022", "lodging"),
        ("/spending camara ipca", "ipca"),
        ("/top monthly categories", "monthly"),
        ("/top growth months", "growth"),
        ("/top parties states", "parties"),
        ("/top total until march 2022", "until"),
        ("/top 2021 without senado", "senado"),
        ("/compare least 2021 x 2022", "least"),
        ("/compare 2021 x 2022 x 2023", "2023"),
        ("/receipts camara vendors", "vendors"),
        ("/spending Rita Vetusta camara", "camara"),
    ],
)
def test_a_word_that_cannot_be_used_is_named(world, question, word):
    assert f"I could not use “{word}”" in world.says(question)


@pytest.mark.parametrize("shared", ["2021", "fuel 2021", "2021 ipca"])
def test_what_follows_a_third_side_holds_for_the_two_compared(world, shared):
    warning, answer = world.says(f"/compare camara x senado x almg {shared}").split("\n\n", 1)
    assert "I could not use “almg”" in warning
    assert answer == world.says(f"/compare camara x senado {shared}")


def of_2022(frame):
    rows = frame[(frame["house"] == "camara") & (frame["year"] == 2022)]
    return rows.astype({"party": str, "state": str, "vendor_id": str})


def by_name(world, question, field="cents"):
    return {entry["group"]["name"]: entry[field] for entry in ask(world, question)["answer"]["entries"]}


def cents_of(rows):
    return rows["cents"].sum()


def test_a_ranking_by_count_counts_rows_and_a_vendors_offices(world, frame):
    rows = of_2022(frame)
    assert (
        by_name(world, "/top count parties 2022", "count")
        == rows[rows["party"] != ""].groupby("party").size().to_dict()
    )
    offices = rows[rows["vendor_id"] != ""].groupby("company", observed=True)["account"].nunique()
    entries = ask(world, "/top count vendors 2022")["answer"]["entries"]
    counts = [entry["count"] for entry in entries]
    assert counts == offices.nlargest(len(counts)).tolist()


def test_regions_are_ranked_by_the_sums_of_their_states(world, frame):
    rows = of_2022(frame)
    expected = {region: cents_of(own) for region, own in rows.groupby(rows["state"].map(REGION_OF))}
    assert by_name(world, "/top total regions 2022") == expected


def test_a_party_that_is_left_out_is_in_neither_the_list_nor_its_total(world, frame):
    rows = of_2022(frame)
    party = rows["party"].mode()[0]
    others = rows[rows["party"] != party]
    question = f"/top total states 2022 without {party}"
    assert (
        by_name(world, question).items()
        <= {state: cents_of(own) for state, own in others.groupby("state")}.items()
    )
    assert total_of(ask(world, question)["answer"]) == cents_of(others)
    assert f"without {party}" in world.says(question)


def test_a_share_is_of_the_same_peoples_total_and_of_everyones_on_that_category(world, frame):
    rows = of_2022(frame)
    party = rows["party"].mode()[0]
    theirs, fuel = rows["party"] == party, rows["category"] == "Fuel"
    wholes = ask(world, f"/spending share camara {party} fuel 2022")["answer"]["wholes"]
    part = cents_of(rows[theirs & fuel])
    assert [whole["share"] for whole in wholes] == pytest.approx(
        [part / cents_of(rows[theirs]), part / cents_of(rows[fuel])]
    )


def test_a_comparison_gives_the_difference_only_of_periods_of_equal_length(world, frame):
    rows = of_2022(frame)
    march, april = (cents_of(rows[rows["month"] == month_of(2022, month)]) for month in (3, 4))
    assert ask(world, "/compare camara mar 2022 x abr 2022")["answer"]["difference_cents"] == march - april
    assert ask(world, "/compare camara 2021 x 2022")["answer"].get("difference_cents") is None
