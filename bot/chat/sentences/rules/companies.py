"""Companies, which may be named after anyone or anything, and so are looked for last."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.reply import Interruption
from bot.chat.request import company_label
from bot.chat.sentences.companies import company_names
from bot.chat.sentences.context import Context
from bot.chat.sentences.everyday import languages_with
from bot.chat.sentences.lexicon import Kind, lexicon, listed
from bot.chat.sentences.memory import NameInDoubt, OnlyASubject
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import money_filters
from bot.chat.sentences.rules.sequels import asks_which_members
from bot.chat.sentences.sentence import Name, Sentence
from bot.chat.sentences.spelling import looks_like_a_verb
from store.expenses import payees
from store.expenses.vendors import Vendor
from store.facts import towns
from store.text import fold
from store.votes import search

MOST_COMPANIES = 6
MOST_FOR_A_LONE_WORD = 3
MOST_SEARCHES = 2  # Runs of unknown words. Each search takes a few milliseconds.
SHORTEST_NAME = 3  # Letters.
LONGEST_NAME = 10  # Words.
LONGEST_LONE_PHRASE = 4


def _telling(name: str) -> set[str]:
    return set(fold(name).split()) - listed("legal_form")


def _is_of_a_trade(word: str) -> bool:
    return lexicon().knows(word) or word in listed("of_trades")


def companies_called(context: Context, name: str, most: int = MOST_COMPANIES) -> list[Vendor]:
    """Those with each of these words, whole, in a name; or the best paid alone, if that is its whole name."""
    db, words = context.composer.db, _telling(name)
    if len("".join(words)) < SHORTEST_NAME:
        return []
    names = company_names(context.composer)
    rarest = max(words, key=lambda word: (not _is_of_a_trade(word), len(word)))
    hits = payees.names_with(names, words, rarest)
    ranked = payees.best_paid(db, {vendor for vendor, _ in hits}, most) if hits else []
    exact = {vendor for vendor, own in hits if set(own.split()) - listed("legal_form") == words}
    if exact and ranked and payees.best_paid(db, exact, 1) == ranked[:1]:
        largest = payees.company(db, ranked[0])
        # A large company may have a stray bill under any name, such as its fuel's brand.
        if words <= _telling(largest.name):
            return [largest]
    companies = [payees.company(db, vendor) for vendor in ranked]
    named = [company for company in companies if words <= _telling(company.name)]
    if len(named) == 1 and _telling(named[0].name) == words:
        return named
    by_name: dict[frozenset[str], Vendor] = {}  # A mistyped CNPJ makes a second company of one name.
    for company in companies:
        by_name.setdefault(frozenset(_telling(company.name)), company)
    return list(by_name.values())


def _begins_with(company: Vendor, typed: str) -> bool:
    """But for words of its trade. Any everyday word is somewhere in some company's name."""
    words = fold(company.name).split()
    own = [word for word in words if not _is_of_a_trade(word)]
    return bool(own) and own[0] in _telling(typed)


def _with_neighbours(sentence: Sentence, run: range) -> range:
    """Words of a trade beside a name may be part of it, and so may other words with capitals."""
    trades = {place for mark in sentence.marked(Kind.CATEGORY) for place in mark.span}
    capitalised = {place for place, word in enumerate(sentence.words) if word.is_capitalised}
    names = {place for name in sentence.names if name.is_whole for place in name.span}
    unknown = {
        place for other in sentence.unknown() for place in other if not looks_like_a_verb(sentence.at(place))
    }
    trades |= unknown
    parts = (trades | capitalised if run.start in capitalised else trades) - names
    start, stop = run.start, run.stop
    while start - 1 in parts:
        start -= 1
    while stop in parts or (sentence.at(stop) in listed("particle") and stop + 1 in unknown):
        stop += 1
    return range(start, stop)


def _stands_as_a_spender(context: Context, run: range) -> bool:
    """ "Gastos do Fulano de Tal" asks about a person, though some company may bear his name."""
    sentence = context.sentence
    is_an_owner = sentence.at(run.start - 1) in ("do", "da") and sentence.has_at(run.start - 2, "spending")
    is_a_subject = sentence.has_at(run.stop, "spending") and sentence.at(run.start - 1) in (
        "o",
        "a",
        "did",
        "does",
    )
    is_a_rival = bool(context.people) and sentence.has_at(run.start - 1, "or")
    return is_a_rival or ((is_an_owner or is_a_subject) and not context.has_subject)


def _neither_found(context: Context, run: range, companies: list[Vendor]) -> Interruption:
    composer = context.composer
    buttons = [composer.button("vendor", company.code, label=company_label(company)) for company in companies]
    stop = context.stop(
        "heard.only_a_company",
        *buttons[:MOST_FOR_A_LONE_WORD],
        composer.browse_button(),
        text=context.sentence.typed(run),
    )
    return NameInDoubt(stop.reply)


def _is_an_everyday_word(context: Context, span: range) -> bool:
    """As in "quem paga o pato". A company's card names legislators, so more must show that one is meant."""
    sentence, word = context.sentence, context.sentence.words[span.start]
    is_everyday = len(span) == 1 and not word.is_capitalised and bool(languages_with(word.text))
    is_of_records = (
        context.has_subject
        or context.has("spending", "receipts", "links", "cases")
        or (context.has("receives", "pays") and context.has("how_much", "most"))
        or sentence.marked(Kind.GROUPING, Kind.PERIOD)
        or (context.last and context.goes_on)
    )
    return is_everyday and not is_of_records


def take_company(context: Context) -> None:
    """Take unknown words for a company's name, if one has them."""
    sentence = context.sentence
    announced = [mark.span for mark in sentence.marked(Kind.COMPANY)]
    runs = [run for run in context.unknown if len(run) > 1 or not looks_like_a_verb(sentence.at(run.start))]
    runs.sort(key=lambda run: not sentence.words[run.start].is_capitalised)
    for run in [] if context.cnpj else [*announced, *runs][:MOST_SEARCHES]:
        whole = _with_neighbours(sentence, run)
        found = companies_called(context, sentence.typed(whole))
        if not found and fold(sentence.typed(whole)) != " ".join(sentence.phrase(whole)):
            found = companies_called(context, " ".join(sentence.phrase(whole)))  # With its slips mended.
        if not found and whole != run:
            whole, found = run, companies_called(context, sentence.typed(run))
        if len(whole) == 1 and run not in announced:
            found = [company for company in found if _begins_with(company, sentence.typed(run))]
        if run not in announced and _is_an_everyday_word(context, whole):
            continue
        if found and whole == run and run not in announced and _stands_as_a_spender(context, run):
            raise _neither_found(context, run, found)
        if found:
            context.take_for_company(whole, found)
            return
        is_the_payee = (
            context.has("how_much")
            and sentence.has_at(run.stop, "receives")
            and sentence.at(run.start - 1) == "a"
        )
        if (run in announced or is_the_payee) and not context.has("most", "least"):
            raise context.stop("vendor.unknown", text=sentence.typed(run))


def _has_a_place_for_one(context: Context) -> bool:
    has, sentence = context.has, context.sentence
    if has("lives") or (has("mine") and has("members") and sentence.marked(Kind.TOWN, Kind.STATE)):
        return False
    capitalised = [run for run in context.unknown if sentence.words[run.start].is_capitalised]
    is_of_money = has("spending", "costs", "pays", "receives", "how_much", "profile", "receipts", "links")
    is_long = any(len(_with_neighbours(sentence, run)) > 1 for run in capitalised)
    if sentence.marked(Kind.COMPANY) or (capitalised and is_of_money) or is_long:
        return True
    if has("receives", "pays", "links", "receipts") and (has("asks", "who", "wish") or context.has_subject):
        return True
    if "vendors" in sentence.values(Kind.GROUPING):
        return not has("most", "least")
    if not is_of_money and (context.people or has("who")):
        return False
    before = [sentence.phrase(range(max(0, run.start - 2), run.start)) for run in context.unknown]
    return any({" ".join(words), " ".join(words[-1:])} & listed("before_a_company") for words in before)


def _stands_as_a_payee(context: Context, name: Name) -> bool:
    """As in "a Fulana faturou" and "gastou na Fulana", but not in "recebeu da Fulana"."""
    sentence, start = context.sentence, name.span.start
    before = {sentence.at(start - 1), f"{sentence.at(start - 2)} {sentence.at(start - 1)}"}
    if sentence.at(start - 2) in listed("clients"):
        return True
    if context.has("links", "cases", "odd") and sentence.at(start - 1) not in listed("his_article"):
        return True
    if sentence.has_at(start - 2, "receipts", "pays") and sentence.at(start - 1) in ("da", "a"):
        return True
    if before & (listed("title") | listed("particle") - {"e"}) or context.has("compare"):
        return False
    if sentence.has_at(name.span.stop, "receives"):
        return not any(cue.span.start > name.span.stop for cue in sentence.cues("spending"))
    if before & listed("before_a_company"):
        return context.has("spending", "pays", "receives", "receipts")
    return context.has("who") and sentence.has_at(start - 2, "pays") and sentence.at(start - 1) in ("a", "o")


def _prefer_exact_company(context: Context) -> None:
    """Where a payee would stand, a company's name as typed is likelier than a slip for a legislator's."""
    sentence = context.sentence
    for name in [] if context.cnpj else sentence.names:
        own_words = {word for person in name.people for word in fold(person.name).split()}
        words, typed = sentence.phrase(name.span), sentence.typed(name.span)
        is_a_slip = all(map(str.isalpha, words)) and not own_words.issuperset(words)
        if not (is_a_slip and _stands_as_a_payee(context, name)):
            continue
        if found := [company for company in companies_called(context, typed) if _begins_with(company, typed)]:
            context.take_for_company(name.span, found)
            return


def find_company(context: Context) -> None:
    """It reads nothing by itself: the rules after it need to know whether a company is named."""
    _prefer_exact_company(context)
    if _has_a_place_for_one(context):
        take_company(context)
    sentence = context.sentence
    for brand in sentence.marked(Kind.BRAND):
        beside = {sentence.at(brand.span.start - 1), sentence.at(brand.span.stop)}
        # "Uber e táxi" asks for the category, of which the company is a part.
        if context.categories and beside & {"e", "and"}:
            context.cnpj = ""


def _asks_who_paid(context: Context) -> bool:
    """After a company, "de quem?" or "de quais deputados?"."""
    sentence = context.sentence
    is_of_members = context.has("members") and context.has("asks", "which_are", "how_many", "who")
    is_narrowed = (
        context.people or context.parties or context.states or context.categories or sentence.periods
    )
    is_a_complement = sentence.at(sentence.at(0) in ("e", "and")) in listed("preposition")
    is_asked = (
        (context.has("who") and context.is_bare)
        or (is_of_members and is_a_complement)
        or asks_which_members(context)
    )
    return is_asked and not (is_narrowed or sentence.question_cues - {"how_many"} or context.unknown)


def vendor(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    last = context.last
    if last and last.command == "vendor" and _asks_who_paid(context):
        return last  # Its card says who.
    is_an_everyday_word = fold(sentence.text) in listed("common") and not (last and last.command == "vendor")
    if not context.cnpj or context.people or is_an_everyday_word:
        return None
    is_asked = has("receives", "pays", "spending", "costs", "who", "how_much", "profile")
    is_in_a_sentence = len(sentence.words) > 2 and not sentence.marked(Kind.CNPJ, Kind.GROUPING, Kind.PERIOD)
    is_doubtful = sentence.marked(Kind.BRAND) or (context.unknown and not context.companies[1:])
    is_chatter = sentence.at(0) in listed("opens_chatter")
    if is_in_a_sentence and not is_asked and (is_doubtful or is_chatter):
        return None
    if has("that_company") and has("profile"):
        return Reading("vendor", Filters(cnpj=context.cnpj))
    filters = money_filters(context)
    if filters.person:
        return Reading("spending", filters)
    return Reading("vendor", filters if context.houses else replace(filters, house=""))


def _is_an_everyday_phrase(sentence: Sentence) -> bool:
    """Companies are named after such phrases as "café com leite", so one is only offered, as a button."""
    words = [word.text for word in sentence.words]
    is_joined = not listed("preposition").isdisjoint(words[1:-1])
    is_ordinary = all(lexicon().knows(word) or word in listed("common") for word in words)
    return (is_joined or is_ordinary) and listed("trade").isdisjoint(words)


def name_alone(context: Context) -> Reading | None:
    """A company's name may hold any of our words, so the whole message is tried as one."""
    sentence, text = context.sentence, fold(context.sentence.text)
    is_unexplained = context.unknown or sentence.marked(Kind.COMPANY) or len(sentence.names) > 1
    if not is_unexplained or not 1 < len(text.split()) <= LONGEST_NAME or context.has("asks"):
        return None
    has_a_trade = (
        sentence.marked(Kind.COMPANY)
        or (sentence.marked(Kind.CATEGORY) and not _is_an_everyday_phrase(sentence))
        or any(word.endswith(tuple(listed("trade_ending"))) for word in text.split())
    )
    if not (has_a_trade or sentence.words[-1].is_capitalised or sentence.text.isupper()):
        return None
    companies = [] if towns.named(text) else companies_called(context, text)
    if len(companies) == 1 and f"{fold(companies[0].name)} ".startswith(f"{text} "):
        context.unknown, context.unused = [], []
        return Reading("vendor", Filters(cnpj=companies[0].code))
    return None


def lone_word(context: Context) -> Reading | None:
    """A word or two that may be a category, a company, a town or a subject. On so little, nobody is named."""
    composer, sentence, say = context.composer, context.sentence, context.composer.say
    if context.categories and not context.unknown and sentence.question_cues <= {"costs", "profile"}:
        filters = context.filters()
        most = context.button(Reading("top", filters), say.plain("heard.most_button"))
        total = context.button(Reading("spending", filters), say.plain("heard.total_button"))
        stop = context.stop("heard.which_question", most, total, what=say.category(filters.category))
        raise OnlyASubject(stop.reply, Reading("spending", filters))
    is_small_talk = context.has("greeting", "thanks", "goodbye", "asks", "agrees")
    if is_small_talk or len(sentence.words) > LONGEST_LONE_PHRASE:
        return None
    if not (context.unknown or sentence.marked(Kind.THEME, Kind.BRAND)):
        return None
    text = sentence.typed(range(len(sentence.words)))
    subject, buttons = sentence.first(Kind.THEME) or fold(text), []
    if (
        len(subject) > SHORTEST_NAME
        and len(subject.split()) <= LONGEST_LONE_PHRASE
        and search.by_words(composer.db, [subject])
    ):
        buttons.append(
            composer.button("rollcall", subject, label=say.plain("heard.votes_button", text=subject))
        )
    for town in towns.named(text):
        buttons.append(composer.button("start", f"town:{town.ibge_code}", label=f"📍 {town}"))
    for company in companies_called(context, text, MOST_FOR_A_LONE_WORD):
        buttons.append(composer.button("vendor", company.code, label=company_label(company)))
    if buttons:
        raise context.stop("heard.perhaps", *buttons, composer.button("help"))
    return None
