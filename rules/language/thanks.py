"""Messages that close a talk: thanks or agreement, alone or with a plan, a result or an aside."""

from itertools import pairwise

from reticent.rules.language import traits as t
from reticent.rules.language.asking import asks_in_words, is_elliptical
from reticent.rules.language.clauses import Clause, denied, length_of
from reticent.rules.language.lexicon import Word, traits_of
from reticent.rules.language.outcomes import is_fault, is_good_news, is_setback, settles

_SPOILS_THANKS = t.CONTRAST | t.IMPERATIVE | t.WISH | t.INSULT
_MAY_CLOSE = t.TRIES | t.SETTLED | t.ACHIEVED
_SUBJECT_MATTER = t.TECHNICAL | t.FOREIGN
_RESERVATIONS = frozenset({"только", "правда", "only"})
_MEANS_TO = frozenset({"will", "можно", "надо", "нужно", "стоит"})
_LONGEST_ASIDE = 9
_LONGEST_CLOSING = 30


def is_acknowledgement(clauses: list[Clause], traits: int) -> bool:
    """Leaves nothing to answer."""
    if traits & (t.QUERY | t.ASKS) or not traits & (t.ACKNOWLEDGES | t.SETTLED):
        return False
    thanks = bool(traits & t.THANKS)
    rest = []
    for clause in clauses:
        if clause.traits & _SPOILS_THANKS or not _only_acknowledges(clause, thanks):
            if not (traits & t.GRATITUDE or clause.traits & _MAY_CLOSE):
                return False
            rest.append(clause)
    if not rest:
        return True
    if traits & t.IN_ADVANCE or length_of(clauses) > _LONGEST_CLOSING:
        return False
    if traits & t.GRATITUDE:
        # Beside a word of thanks, anything brief will do that leaves nothing open.
        asides = [clause for clause in rest if not (_is_plan(clause) or is_good_news(clause))]
        return length_of(asides) <= _LONGEST_ASIDE and not any(map(_leaves_open, rest))
    return all(
        (settles(clause) or (_is_plan(clause) and clause.traits & t.TRIES))
        and len(clause.body) <= _LONGEST_ASIDE
        and not _leaves_open(clause)
        for clause in rest
    )


def _only_acknowledges(clause: Clause, in_thanks: bool) -> bool:
    words = clause.words
    if in_thanks and len(words) == 1 and words[0].traits & ~t.CYRILLIC == t.CAPITAL:
        return True  # A name: «спасибо, Вася».
    if words[0].traits & t.AUX and len(words) > 1 and words[1].traits & t.SUBJECT:
        return False  # "is that right"
    # «спасибо, что ответил»
    thanked = (
        in_thanks and words[0].text == "что" and bool(clause.traits & (t.THIRD_PERSON | t.VERB))
    )
    for n, word in enumerate(words):
        if thanked and word.text in ("for", "за", "что"):
            # What the thanks are for can be anything, short of a question or a complaint.
            reopens = t.WH | t.NEGATION | t.PLEA | t.STILL | t.PRINTS
            asks = n + 1 < len(words) and words[n + 1].traits & t.INFINITIVE
            return not (asks or any(w.traits & reopens for w in words[n + 1 :]))
        if not word.traits & (t.ACKNOWLEDGES | t.GLUE | t.HANDLE):
            return False
        thanked = thanked or bool(word.traits & t.THANKS)
    return bool(clause.traits & t.ACKNOWLEDGES) or not asks_in_words(clause)


def _is_plan(clause: Clause) -> bool:
    """«пойду пробовать», "I'll check the logs", "will try tonight"."""
    if clause.traits & t.PLAN:
        return not clause.traits & (t.WISH | t.NOT)
    return any(a.text in _MEANS_TO and b.traits & t.TRIES for a, b in pairwise(clause.words))


def _leaves_open(clause: Clause) -> bool:
    """It asks, objects, or tells of something that still needs an answer."""
    traits = clause.traits
    if traits & (t.SNEER | t.DISMISSAL | t.IMPERATIVE | t.PLEA):
        return True
    if traits & t.INSULT:  # An apology for «глупый вопрос» is aimed at nobody else.
        return not (traits & t.ISSUE or clause.words[0].text in ("я", "im", "i"))
    if traits & t.UNSPACED and not traits & t.GRATITUDE:
        return True  # Too few of its words are known to tell an aside from a complaint.
    if is_setback(clause) or is_fault(clause, technical=True):
        return True
    if _is_plan(clause) or settles(clause):
        return False
    if is_elliptical(clause) or _asks_midway(clause):
        return True
    if asks_in_words(clause) and not traits & t.WH:
        return True
    objects = traits & (t.CONTRAST | t.STILL) and not traits & t.CONDITION
    if objects or clause.words[0].text in _RESERVATIONS:
        # "thanks though" and «всё равно спасибо» object to nothing.
        return not all(w.traits & (t.CONTRAST | t.ACKNOWLEDGES | t.GLUE) for w in clause.words) or (
            not traits & t.GRATITUDE
        )
    if is_good_news(clause):
        return False
    return bool(traits & t.NEGATION and _denies_a_fact(clause)) or _tells_of_a_state(clause)


def _asks_midway(clause: Clause) -> bool:
    """A question run into the thanks with no punctuation: "thanks Bob how do I undo it"."""
    for n, word in enumerate(clause.words):
        if word.traits & (t.GRASPS | t.KNOWS | t.TRIES) or word.text in ("то", "thats", "exactly"):
            return False  # What follows is reported: «понял как оно устроено».
        if word.traits & t.WH:
            # Further in, it mostly compares or relates: «работает как надо», "what I needed".
            after = traits_of(clause.words[n + 1 : n + 2])
            return word is clause.body[0] or bool(after & (t.INFINITIVE | t.AUX))
        if word.traits & t.WISH or word.text == "ли":
            return True
    return False


def _denies_a_fact(clause: Clause) -> bool:
    """«такого пункта нет» and "I can't find it" do; «не знал» and "no thanks" do not."""
    if not clause.traits & t.NOT:
        return any(not w.traits & (t.NEGATION | t.ACKNOWLEDGES | t.GLUE) for w in clause.words)
    words = list(denied(clause))
    if any(word.traits & t.KNOWS for word in words):
        return False
    return not clause.traits & t.CYRILLIC or not words or any(map(_is_news, words[:2]))


def _is_news(word: Word) -> bool:
    """Denied, any verb is, but for the speaker's own past: «раньше не пробовал»."""
    if word.traits & t.THIRD_PERSON and not word.traits & t.BEHAVES:
        return bool(word.traits & (t.ACHIEVED | t.WORKS | t.GRASPS))
    return bool(word.traits & t.VERB)


def _tells_of_a_state(clause: Clause) -> bool:
    """News for the one who helps: «теперь просит пароль», «у меня windows», "it says 403"."""
    traits = clause.traits
    if traits & (t.PRINTS | t.STATUS) or (traits & t.TROUBLE and not traits & t.WAS):
        return True
    if traits & t.NOW and not traits & (t.GRASPS | t.KNOWS | t.TRIES | t.AGREEMENT):
        return bool(traits & (t.BEHAVES | t.INFINITIVE | t.TECHNICAL))
    return bool(
        traits & t.MINE and traits & (_SUBJECT_MATTER if traits & t.CYRILLIC else t.TECHNICAL)
    )
