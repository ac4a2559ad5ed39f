"""The general detector, the ranker, and how findings become cases."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import ranking, signals
from analysis.signals.features import FEATURES
from analysis.signals.findings import Evidence, Finding, Weight
from analysis.signals.general import highest_score
from analysis.signals.ranker.inputs import RISING, table_of
from analysis.signals.ranker.network import read_ranker, shipped
from analysis.signals.ranker.scores import DIGEST_SCORE, LISTED_SCORE, PUSH_SCORE, score_of, stated_score
from benchmarks.backgrounds import UNSEEN, Generated, trial
from benchmarks.detection import outcomes
from benchmarks.fit_ranker.__main__ import write
from benchmarks.fit_ranker.examples import verdicts
from benchmarks.fit_ranker.training import train
from bot.cli.demo.files import expense_csv
from bot.cli.demo.parliament import with_bill
from bot.pipeline import detection
from store.cases import years
from tests.data import DATA
from tests.ledgers import JANUARY, bill, crowd, ledger_of
from tests.operating import shell
from tests.world import LODGING, needs_real_data


@pytest.fixture(scope="module")
def spotless():
    house = Generated(seed=5, offices=40)
    return trial(house, house.rows(None)).ledger


def cases_of(ledger):
    findings, failures = signals.detect(ledger)
    assert not failures
    return ranking.rank(findings)


def finding(rows, excess, kind="paid_twice", vendor=1, score=2.0, **fields):
    return Finding(
        kind, 1, vendor, "meals", (JANUARY, JANUARY), rows, excess, Evidence(), score=score, **fields
    )


def test_a_house_without_any_scheme_has_nothing_to_push(spotless):
    assert max((case.score for case in cases_of(spotless)), default=0) < PUSH_SCORE


def test_what_no_rule_names_is_raised_and_told_by_its_rare_features(spotless):
    payee = {"code": "p", "name": "Pessoa Inventada", "root": 10**6, "is_person": True, "is_valid": True}
    payee |= {"first_month": spotless.months[6], "elsewhere": 0}
    vendors = pd.concat([spotless.vendors, pd.DataFrame([payee], [10**6])])
    bills = spotless.bills[spotless.bills["category"] == "publicity"].iloc[[-1] * 6]
    paid = bills[spotless.rows.columns].assign(
        id=10**7 + np.arange(6), vendor=10**6, month=spotless.months[6:], day=np.nan, number="", document=""
    )
    paid = paid.assign(cents=299_000, face_cents=299_000, real=299_000.0)
    credit = paid.tail(1).assign(id=10**8, cents=-5000, real=-5000.0)
    rows = pd.concat([spotless.rows, paid, credit], ignore_index=True)
    [case] = [case for case in cases_of(replace(spotless, rows=rows, vendors=vendors)) if 10**7 in case.rows]
    [general] = case.findings
    assert (general.kind, set(case.rows)) == ("unusual_pattern", set(paid["id"]))
    assert DIGEST_SCORE <= case.score < PUSH_SCORE
    assert len(general.evidence.facts) in (2, 3)
    assert "private_person" in [fact.feature for fact in general.evidence.facts]
    assert (general.evidence.total, general.evidence.credits) == (6 * 299_000, 5000)
    assert general.features["under_a_thousand"] > 0


@pytest.mark.parametrize(
    ("facts", "reais", "pushes"),
    [
        (["monthly_sum", "out_of_order"], 50_000, True),
        (["monthly_sum", "out_of_order"], 30_000, False),
        (["monthly_sum", "category_step"], 500_000, False),
    ],
)
def test_what_no_rule_names_may_push_only_for_much_money_and_a_fact_on_paper(facts, reais, pushes):
    assert (highest_score([FEATURES[name] for name in facts], 100 * reais) >= PUSH_SCORE) == pushes


def test_the_offices_own_vendor_under_a_mistyped_id_is_no_new_vendor(spotless):
    bills = spotless.bills[spotless.bills["category"] == "publicity"].iloc[[-1] * 3]
    paid = bills[spotless.rows.columns].assign(
        id=10**7 + np.arange(3), vendor=10**6, document=["a", "b", "c"]
    )
    paid = paid.assign(cents=[2_990_000, 3_995_000, 1_996_000], face_cents=0, number="")
    rows = pd.concat([spotless.rows, paid], ignore_index=True)

    def kinds(name):
        payee = {"code": "98765432000100", "name": name, "root": 10**6, "is_person": False, "is_valid": False}
        payee |= {"first_month": spotless.months[-1], "elsewhere": 0}
        vendors = pd.concat([spotless.vendors, pd.DataFrame([payee], [10**6])])
        cases = cases_of(replace(spotless, rows=rows, vendors=vendors))
        return {found.kind for case in cases if 10**7 in case.rows for found in case.findings}

    own = spotless.vendors["name"][bills["vendor"].iloc[0]]
    assert "invalid_tax_id" in kinds("Outra Qualquer")
    assert "unusual_pattern" not in kinds(own)


def test_the_weights_were_fitted_on_todays_features(spotless):
    assert shipped().inputs == list(table_of(spotless).inputs)


def test_more_of_any_feature_never_lowers_the_odds(spotless):
    inputs = table_of(spotless).inputs.head(40)
    odds = shipped().log_odds(inputs)
    for name in RISING:
        assert (shipped().log_odds(inputs.assign(**{name: inputs[name] + 2})) >= odds - 1e-3).all(), name


def test_a_figure_beyond_any_that_was_fitted_on_counts_as_the_largest_of_those(spotless):
    inputs = table_of(spotless).inputs.head(5)
    vast, vaster = (shipped().log_odds(inputs.assign(weekends=strength)) for strength in (1e4, 1e9))
    assert vast.tolist() == vaster.tolist()


def test_a_seeded_fit_learns_a_rule_of_feature_and_context_and_its_file_gives_the_same_odds(tmp_path):
    values = pd.DataFrame(np.random.default_rng(0).uniform(0, 4, (6000, 2)), columns=["feature", "context"])
    is_scheme = ((values["feature"] > 2) & (values["context"] < 2)).to_numpy()
    ranker, again = (train(values, 1, is_scheme, np.ones(len(values)), seed=0) for _ in range(2))
    write(again, tmp_path / "weights.json")
    odds = read_ranker((tmp_path / "weights.json").read_bytes()).log_odds(values)
    assert odds.tolist() == ranker.log_odds(values).tolist()
    assert np.mean((odds > 0) == is_scheme) > 0.93


def test_a_readers_verdict_is_an_example_with_the_inputs_of_its_case(watched, inflate, tmp_path):
    inflate()
    [case] = watched.cases("vendor_price")
    watched.ask(f"/case {case['id']} useful")
    (tmp_path / "labels.json").write_text(shell(watched, "export", "labels", "--json").out)
    examples = verdicts(tmp_path / "labels.json", shipped().inputs)
    assert examples["kind"].tolist() == ["verdict"]
    assert examples["above_price_tier"][0] > 2
    assert examples[shipped().inputs].notna().all(axis=None)


def test_more_money_in_doubt_scores_more_and_each_weight_keeps_its_promise():
    assert score_of(0, 10_000_000) > score_of(0, 100_000)
    for doubt in (0, 100_000, 10**10):
        assert LISTED_SCORE <= stated_score(Weight.SUPPORTING, doubt) < DIGEST_SCORE
        assert DIGEST_SCORE <= stated_score(Weight.STRONG, doubt) < PUSH_SCORE
        assert (stated_score(Weight.DECISIVE, doubt) >= PUSH_SCORE) == (doubt >= 100_000)
    assert stated_score(Weight.COSTLY, 3_900_000) < PUSH_SCORE <= stated_score(Weight.COSTLY, 4_000_000)
    assert stated_score(Weight.PLAIN, 14_000) < PUSH_SCORE <= stated_score(Weight.PLAIN, 15_000)


def test_a_findings_score_does_not_depend_on_how_many_others_there_are():
    twice = [bill(800, category="lodging", number="4711")] * 2
    others = [bill(900, legislator=n, vendor=n, number="4711") for n in range(2, 60)] * 2
    scores = [
        next(case.score for case in cases_of(ledger_of(rows)) if case.subject.legislator == 1)
        for rows in (twice, twice + others)
    ]
    assert scores[0] == scores[1]


def test_the_money_in_doubt_is_a_sum_of_findings_that_share_no_row():
    [case] = ranking.rank(
        [
            finding({1: 500, 2: 500}, 1000),
            finding({2: 500, 3: 500}, 500, "many_bills"),
            finding({4: 90}, 70, "late_invoice"),
        ]
    )
    assert (case.doubt, sum(case.rows.values())) == (1070, 1590)


def test_the_months_that_one_signal_sees_in_two_years_are_in_doubt_once():
    [case] = ranking.rank([finding({1: 500, 2: 500, 3: 500}, 1500), finding({3: 500, 4: 500}, 1000)])
    assert case.doubt == 2000


def test_rows_that_are_wholly_in_doubt_count_although_another_signal_cites_some():
    general = finding({1: 500, 2: 500, 3: 500}, 1500, "unusual_pattern")
    [case] = ranking.rank([general, finding({3: 500, 4: 500}, 1000, "large_retainer")])
    assert case.doubt == 2000


def test_a_first_bill_is_not_told_again_as_a_price():
    first = finding({1: 500}, 400, "first_invoice", score=2.4)
    prices = [finding(rows, 300, "category_price") for rows in ({1: 500}, {1: 500, 2: 500})]
    assert [len(ranking.rank([first, price])[0].findings) for price in prices] == [1, 2]


def test_a_finding_on_a_month_joins_the_case_that_holds_its_money():
    month = finding({1: 500, 2: 500}, 900, "profile_change", vendor=0, score=2.4)
    [case] = ranking.rank([month, finding({1: 500}, 500)])
    assert (case.subject.vendor, [found.kind for found in case.findings]) == (
        1,
        ["profile_change", "paid_twice"],
    )


def test_findings_that_never_push_alone_do_not_push_together():
    kinds = ["many_bills", "late_invoice", "over_cap", "first_invoice"]
    lawful = [finding({1: 500}, 500, kind, score=2.4, weight=Weight.STRONG) for kind in kinds]
    assert (
        ranking.rank(lawful)[0].score < PUSH_SCORE <= ranking.rank([*lawful, finding({1: 500}, 500)])[0].score
    )


def test_a_finding_of_the_year_before_is_only_context():
    ledger = ledger_of([*crowd(55), bill(5000)])
    assert (len(cases_of(ledger)), len(cases_of(replace(ledger, year=2023)))) == (1, 0)


def test_only_the_year_that_changed_is_scored_again(world, parliament, deputy, monkeypatch):
    old, new = parliament.expenses(2020, 6, 6), parliament.expenses(2022, 6, 6)
    world.load("camara", expense_csv(with_bill(old, deputy["id"], LODGING, 5000)), expense_csv(new))
    world.score()
    judged, detect = [], signals.detect
    monkeypatch.setattr(
        detection.signals, "detect", lambda ledger: judged.append(ledger.year) or detect(ledger)
    )
    world.load("camara", expense_csv(with_bill(new, deputy["id"], LODGING, 4380)))
    world.score()
    kept = world.cases()
    assert judged == [2022]
    world.score(rescore_all=True)
    assert (judged, world.cases()) == ([2022, 2022, 2020], kept)


def test_the_features_of_ties_vendors_categories_and_bills_are_stored(watched, inflate):
    inflate()
    tables = {scope: table for _, _, scope, table in years.feature_tables(watched.db)}
    assert tables.keys() == {"tie", "vendor", "category", "bill"}
    assert {name for table in tables.values() for name in table} >= FEATURES.keys()
    [case] = watched.cases("vendor_price")
    assert tables["bill"].set_index("row")["above_price_tier"][case["rows"][0]] == 438_000


def test_the_features_are_exported_by_name_with_their_peers_figure(watched, inflate, deputy):
    inflate()
    rows = json.loads(shell(watched, "export", "features", "--json").out)
    [dear] = [row for row in rows if row["feature"] == "above_price_tier"]
    assert (dear["scope"], dear["legislator_id"], dear["value"]) == ("bill", str(deputy["id"]), 438_000)
    assert 0 < dear["usual"] < 100_000


def test_a_case_leads_with_the_money_in_doubt_and_its_chart_has_the_same_figures(watched, inflate):
    inflate()
    [case] = watched.cases("vendor_price")
    price = next(evidence for evidence in case["evidence"] if evidence["kind"] == "vendor_price")
    reply = watched.ask(f"/caso {case['id']}")
    assert case["doubt_cents"] == max(evidence["excess"] for evidence in case["evidence"]) < 438_000
    assert (
        f"{case['doubt_cents'] % 100_000 / 100:.2f} em questão".replace(".", ",")
        in reply.plain.split("\n")[1]
    )
    assert reply.chart.data["ceiling"] == price["ceiling"]
    assert "várias diárias" in reply.plain


@needs_real_data
@pytest.mark.slow
def test_most_schemes_planted_in_a_year_that_nothing_was_fitted_on_are_near_the_top():
    camara = UNSEEN[0]
    assert outcomes(trial(camara, camara.rows(DATA), seed=1, count=81), 300, {})["ours"].mean() >= 0.65
