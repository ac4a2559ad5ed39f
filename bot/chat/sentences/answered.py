"""Which of a sentence's known words the chosen question answers.

A cue tells unless it is listed here as idle, and a question answers only the cues that are listed for it.
So a cue that is added later can make the bot ask needlessly, but is never dropped in silence.
"""

from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind
from bot.chat.sentences.reading import CONDUCT, OF_TARGETS, Reading
from bot.chat.sentences.sentence import Mark, Sentence
from store.text import fold

# A sentence's joints and manners, and the words by which its people and its period are found.
IDLE = {
    *("asks", "wish", "wants", "which_are", "what_is", "how_much", "or", "between", "goes_on", "also"),
    *("he", "she", "they", "that", "its_party", "you", "members", "mine", "own_place", "lives", "nation"),
    *("negation", "without", "dismisses", "only", "everything", "something", "ever", "profile", "quota"),
    *("introduces", "yes", "no", "greeting", "thanks", "agrees", "goodbye", "insult", "epithet", "start"),
    *("help", "status", "messages", "alters", "day", "hour", "at_once", "digest", "resume", "next_page"),
    *(
        "among_them",
        "why",
        "any_kind",
        "that_company",
        "names",
        "whole_year",
        "corrects",
        "any_party",
        "any_state",
    ),
}
_OF_MONEY = {"spending", "costs", "pays", "receives", "earns", "portion", "total", "how_many"}
_OF_A_PLACE = {"most", "least", "best", "worst", "ranking", "a_lot", "median", "compare", "above"}
_OF_VOTES = {"voting", "bill", "portion", "how_many", "total"}
_OF_A_RESULT = {"in_favour", "against", "abstention", "outcome", "absence", "turnout", "loses"}
_OF_CASES = {"cases", "odd", "doubt", "changes", "links", "receipts"}
_OF_LOYALTY = {"loyalty", "against", "similar", "follow"}
OF_RECORDS = {
    "spending": {*_OF_MONEY, "monthly", "similar", "contact"},
    "vendor": {*_OF_MONEY, "who", "most", "ranking", "contact", "favourite"},
    "top": {*_OF_MONEY, *_OF_A_PLACE, "who", "reverse", "receipts", "favourite"},
    "compare": {*_OF_MONEY, *_OF_A_PLACE, "who", "monthly", "growth", "fall", "similar", "against"},
    "agreement": {*_OF_VOTES, "similar", "dissent", "compare", "ideology", "most", "a_lot"},
    "receipts": {*_OF_MONEY, "receipts", "who", "ranking"},
    "export": {*_OF_MONEY, "receipts", "export"},
    "similar": {*_OF_MONEY, "similar", "who", "most", "compare"},
    "alerts": {*_OF_MONEY, *_OF_A_PLACE, *_OF_CASES, "who", "against", "outcome", "limit", "monthly"},
    "changes": {*_OF_MONEY, "changes", "receipts", "who", "recent", "erase"},
    "links": {*_OF_MONEY, "links", "who"},
    "conduct": {
        *CONDUCT,
        *_OF_VOTES,
        *_OF_A_PLACE,
        *_OF_LOYALTY,
        "who",
        "reverse",
        "loses",
        "monthly",
        "trend",
    },
    "votes": {*_OF_VOTES, "absence", "turnout", "recent", "new", "outcome"},
    "rollcall": {
        *_OF_VOTES,
        *_OF_A_RESULT,
        "who",
        "which_votes",
        "guidance",
        "issues",
        "similar",
        "recent",
        "compare",
        "most",
        "ranking",
        "limit",
    },
    "ideology": {*_OF_VOTES, *_OF_LOYALTY, "in_favour", "ideology", "who", "most", "map", "a_lot"},
}
_OF_MESSAGES = {"follow", "followed", "settings", "cases", "odd", "doubt", "changes", "new", "this_week"}
_OF_NEWS = {"voting", "bill", "outcome", "surprise", "recent", "receipts"}
_OF_STOPPING = {"stop", "halt", "enough", "unfollow", "pause", "erase", "undo"}
_OF_THE_CHAT = {
    "settings": {
        *_OF_MESSAGES,
        *_OF_STOPPING,
        "language",
        "zone",
        "too_many",
        "least",
        "most",
        "a_lot",
        "best",
    },
    "follow": {*_OF_MESSAGES, *_OF_MONEY, *_OF_NEWS, "above", "halt"},
    "unfollow": {*_OF_MESSAGES, *_OF_STOPPING, "most", "too_many", "receives"},
    "following": {*_OF_MESSAGES, "who", "how_many", "most"},
    "digest": {*_OF_MESSAGES, "recent"},
    "profile": {*CONDUCT, "who", "contact", "spending", "voting", "cases", "recent", "new"},
    "affiliations": {"switches", "changes", "alters", "outcome", "how_many", "who", "recent"},
    "start": {"who", "how_many", "contact", "new", "seats"},
    "seats": {"seats", "who", "how_many", "most", "least", "ranking", "total"},
}
# A written answer is not searched for every leftover word, but for these, each a question of its own.
OWN_QUESTIONS = {
    *("spending", "receipts", "export", "changes", "links", "cases", "voting", "ideology", "compare"),
    *("ranking", "follow", "unfollow", "erase", "settings", *CONDUCT),
}
_OF_THE_QUOTA = {"spending", "receipts"}
# The written answers that explain something, with the questions that each speaks of.
EXPLANATIONS = {
    "quota": {*_OF_THE_QUOTA, "compare", "ranking"},
    "cases": {*_OF_THE_QUOTA, "cases", "compare"},
    "turnout": {*CONDUCT, "voting", "ranking"},
    "loyalty": {*CONDUCT, "voting", "ranking"},
    "median": {"spending", "ranking", "compare"},
    "roll_calls": {"voting", "compare"},
    "houses": {"compare"},
    "how_to_follow": {*_OF_THE_QUOTA, "follow", "unfollow", "cases", "voting", "settings"},
    "sources": {*_OF_THE_QUOTA, "voting", "cases"},
    "bot": {"links", "ideology"},
    "sharing": {"follow", "cases"},
    "privacy": {"erase", "follow"},
    "help": set(),
    "exporting": {"export", "receipts", "spending"},
    "inflation": {"spending", "ranking", "compare"},
    "no_digest": {"unfollow", "follow"},
    "status": {*_OF_THE_QUOTA, "voting", "cases"},
}
# Those that say what is not covered. Each may be asked about anyone.
_REFUSALS = {
    "salary": {"spending", "compare", "ranking"},
    "amendments": {"spending", "ranking"},
    "executive": {*_OF_THE_QUOTA, "ranking", "compare", "follow"},
    "courts": {"spending", "cases", "voting"},
    "elections": {"spending", "voting", "ranking", "links"},
    "staff": {"spending", "ranking"},
    "work": {"voting", "ranking", "turnout"},
    "personal": set(),
    "rules": {*_OF_THE_QUOTA, "links", "cases"},
    "opinion": {"voting", "ranking", "compare"},
}
TEXTS = EXPLANATIONS | _REFUSALS
# What a question answers only with this flag.
_WITH_FLAG = {
    "peers": {*_OF_A_PLACE, "who"},
    "absence": {"which_votes", "loses"},
    "dissent": {"which_votes", "dissent", "against"},
    "growth": {"growth", "fall"},
    "months": {"growth", "fall", "monthly"},
    "years": {"growth", "fall"},
    "ipca": {"real_terms"},
    "count": {"most_records", "most_offices"},
    "ayes": {"in_favour"},
    "noes": {"against"},
    "abstention": {"abstention"},
    "latest": {"recent", "new"},
    "week": {"this_week", "new", "recent"},
    "surprises": {"surprise"},
    "csv": {"export"},
}
_WITH_SETTING = {
    "minimum": {*_OF_MONEY, "minimum", "above", "receipts", "limit"},
    "votes": {"voting", "surprise"},
}
_DECISIVE = {"which_votes", "spending", "this_week"}
_SETTING_OF = {Kind.WEEKDAY: "day", Kind.HOUR: "hour", Kind.LANGUAGE: "language"}
_TOPICS_IN_PASSING = {"bot", "sources", "sharing", "privacy", "mistake", "following", "executive", "chair"}
_SPLIT_BY_ITSELF = {  # The groupings that an answer shows, or that its question speaks of, without a flag.
    "spending": {"categories", "houses"},
    "compare": {"categories", "parties", "states", "houses"},
    "vendor": {"vendors", "parties", "categories", "months"},
    "alerts": {"vendors", "categories"},
    "changes": {"vendors", "categories"},
    "links": {"vendors", "categories"},
    "conduct": {"parties", "categories"},
    "votes": {"categories"},
    "rollcall": {"categories", "vendors", "parties"},
    "ideology": {"parties", "categories"},
    "profile": {"parties", "states", "houses", "categories"},
    "affiliations": {"parties"},
    "start": {"parties", "states"},
    "follow": {"vendors", "categories"},
    "unfollow": {"vendors"},
    "following": {"vendors", "parties", "states"},
}


def question_of(reading: Reading) -> str:
    """Empty for a reading whose words are not checked, such as the reply to a greeting or an insult."""
    if reading.command == "about":
        topic = reading.argument.partition(" ")[0]
        topic = "how_to_follow" if topic == "following" else topic
        return topic if topic in TEXTS else ""
    if reading.command == "start" and reading.argument in ("", "where") and not reading.filters.names_people:
        return ""
    if reading.is_of_conduct:
        return "conduct"
    if variant := reading.flags & {"agreement", "affiliations", "seats"}:
        return min(variant)
    return reading.command if reading.command in (*OF_RECORDS, *_OF_THE_CHAT, "help", "status") else ""


def _cues_answered(reading: Reading) -> set[str]:
    question, filters = question_of(reading), reading.filters
    if question in _OF_THE_CHAT:
        return _OF_THE_CHAT[question].union(
            *(_WITH_SETTING.get(word, ()) for word in reading.argument.split())
        )
    flags = frozenset() if question == "conduct" else reading.flags  # Its flags are its measures.
    cues = OF_RECORDS[question].union(*(_WITH_FLAG.get(flag, ()) for flag in flags))
    if question == "spending" and reading.others:
        cues |= OF_RECORDS["compare"]
    if reading.others:
        cues.add("the_three")
    if question in ("spending", "top", "compare", "conduct", "vendor") and not filters.when:
        cues.add("recent")  # The latest months are the default.
    if question == "top" and "total" not in reading.flags:
        cues.add("monthly")
    if question == "receipts" and "latest" not in reading.flags:
        cues |= {"most", "above"}
    if question == "receipts":
        cues.add("mean")
    if question == "spending":  # It gives the typical figure, and a member's share of the quota.
        cues |= {"limit", "median"} if filters.person else {"median"}
    if question == "ideology" and filters.person:
        cues.add("government")
    # A ballot stands beside the party's, and a party's count shows how it split.
    if question == "rollcall" and (
        filters.person or (reading.flags & {"parties", "names"} and filters.party)
    ):
        cues |= {
            "loyalty",
            "dissent",
        }
    if question == "rollcall" and filters.person:
        cues.discard("who")  # One ballot does not say who else voted so.
    if question == "votes" and not filters.person:
        cues.remove("how_many")
    if question == "votes":
        cues.add("which_votes")
    if question == "conduct" and reading.others:
        cues |= {"growth", "fall"}
    return cues


def unanswered(context: Context, reading: Reading) -> list[Mark]:
    """The known words that ask for something which the reading does not give."""
    sentence, question = context.sentence, question_of(reading)
    if question in TEXTS:
        return _other_questions(sentence, TEXTS[question])
    cues = _cues_answered(reading)
    if not {"bill", "bills"}.isdisjoint(sentence.texts):  # In English it is also what is paid.
        cues.add("bill")
    splits = reading.flags | _SPLIT_BY_ITSELF.get(question, set())
    companies = {side.cnpj for side in reading.sides}
    # "Uber e táxi".
    is_within_a_category = bool(reading.filters.category) and not context.has("or", "compare")

    def is_answered(mark: Mark) -> bool:
        value = mark.tag.value
        match mark.tag.kind:
            case Kind.CUE:
                return value in cues
            case Kind.GROUPING:
                return value in splits or value not in context.groupings
            case Kind.SIGNAL:
                return value == reading.argument
            case Kind.BILL | Kind.ROUND:
                return question in ("rollcall", *OF_TARGETS) and bool(reading.argument)
            case Kind.BRAND | Kind.CNPJ:
                return value in companies or (mark.tag.kind is Kind.BRAND and is_within_a_category)
            case Kind.CATEGORY:
                return any(value == side.category for side in reading.sides)
            case Kind.WEEKDAY | Kind.HOUR | Kind.LANGUAGE:
                return _SETTING_OF[mark.tag.kind] in reading.argument.split()
            case Kind.DAY:
                return value in reading.argument
            case Kind.FLOOR | Kind.CEILING:
                # A total, or two of them, show whether it passed an amount.
                return bool(reading.amounts) or question in ("spending", "compare", "vendor", "settings")
            case Kind.LEAST_PERCENT | Kind.MOST_PERCENT:
                return question == "conduct" and bool(reading.amounts)
            case Kind.TOPIC:
                return value in _TOPICS_IN_PASSING or fold(sentence.typed(mark.span)) in reading.argument
            case _:
                return False

    # A phrase with several meanings is used if any of them is, unless it has a decisive one.
    used = {mark.span for mark in sentence.marks if is_answered(mark)}
    telling = [
        *sentence.cues(*set(sentence.values(Kind.CUE)) - IDLE),
        *sentence.marked(Kind.GROUPING, Kind.SIGNAL, Kind.BILL, Kind.BRAND, Kind.CNPJ, Kind.DAY),
        *sentence.bounds,
        *sentence.marked(Kind.LEAST_PERCENT, Kind.MOST_PERCENT),
        *(sentence.marked(Kind.THEME) if question != "rollcall" and not reading.argument else []),
        *(sentence.marked(Kind.TOPIC) if question in (*_OF_THE_CHAT, "votes") else []),
        *sentence.marked(Kind.LANGUAGE),
        *(sentence.marked(Kind.WEEKDAY, Kind.HOUR) if question in ("settings", "follow") else []),
    ]
    decisive = _DECISIVE | {"in_favour", "against", "abstention"} if question == "votes" else _DECISIVE
    unmet = sentence.cues(*decisive - cues)
    return [mark for mark in telling if mark.span not in used or mark in unmet]


def _other_questions(sentence: Sentence, answered: set[str]) -> list[Mark]:
    used = {mark.span for mark in [*sentence.cues(*answered), *sentence.marked(Kind.TOPIC)]}
    return [mark for mark in sentence.cues(*OWN_QUESTIONS) if mark.span not in used]
