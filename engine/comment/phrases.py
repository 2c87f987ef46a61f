"""The grammar of phrases that are made from names and types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from limner.engine.comment.sentences import words_of
from limner.engine.english.identifiers import ABBREVIATIONS, ACRONYMS, FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.english.vocabulary import is_english_word

QUESTIONS = word_set("is are was has can should must will needs contains supports")
#: `VERBS` shapes what the review network reads, so the verbs that only wording needs are kept apart.
ACTIONS = VERBS | word_set("""
    accumulate aggregate amend announce assemble augment bump cleanse coerce compact conceal consolidate customize
    deallocate decline deduct deliver demote deploy discover distribute embed emulate enforce enhance enlarge enrich
    enroll enumerate erase estimate expire extend finalize flatten flip forget freeze gather grow guess identify infer
    inject intercept interpolate interpret interrupt invert kill maintain marshal migrate negate negotiate obfuscate
    observe omit optimize organize preload preserve promote propagate protect prune raise rebuild recalculate
    recompute reconcile reconnect recreate recycle redact redeem reformat refund refuse reindex reinitialize relocate
    remember renew reopen reorder repair replay replicate reschedule resend reserve respond restart restrict rethrow
    revert rewind rewrite rollback scramble shorten shrink simplify simulate spawn substitute suggest summarize
    suppress throttle transmit unbind undeploy unescape uninstall unload unmarshal unpack unset unzip upgrade upsert
    warn
""")
#: Verbs that are as often nouns.
NOUNS_TOO = word_set("""
    attempt build call cast change check clone commit copy count delegate deposit display download dump end filter
    format handle import increment list load lock log map mark match offer output process query record report request
    return run scan schedule search set shift signal start store switch test transfer transform trigger update upload
    use visit wait archive result
""")
_VAGUE_TYPES = word_set("int long short float double Integer Long Short Float Double")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f`]")
_VOWEL_SOUND = re.compile(r"[FHLMNRSX][A-Z]|(?i:[aeix8]|o(?!ne)|u(?!s[ae]|ni[^mn]|r[il]|u?id?\b|t[fic])|hour|ht[mt])")
_ADJECTIVES = word_set("""
    absent absolute abstract active actual alive async available bad best blank broken busy complete current dead dirty
    done due empty equal even external false final first free frozen full good hidden idle inactive initial inner
    internal invalid known last latest left local mandatory necessary negative new next null odd old open optional
    original other outer overdue positive present previous private public quiet raw ready relative remote right safe
    same second secure sent silent stale static strict sure true unique unknown valid verbose visible written
    cold early fast fresh hot huge large late lazy loud low random slow small stable strong weak
    built caught chosen found given held kept lost made paid seen shown sold spent taken thrown
    unpaid unread unseen unsent
""")
_LOOKS_ADJECTIVAL = re.compile(r"..[^e]ed$|...(?:able|ible|ous|less|ful)$|...[^eu]est$")
_MAY_BE_ADJECTIVAL = re.compile(r"..(?:al|ive|ic|ant|ent|ary|ory|ar|ile|ete|ite|ss|ty)$")
_NOT_ADJECTIVES = word_set("variable runnable callable iterable throwable executable manifest digest contest")
_ING_NOUNS = word_set("""
    billing binding booking building caching encoding heading listing logging mapping meeting padding pricing
    processing rating reading recording routing setting shipping spacing spring string substring thing timing tracking
    warning
""")
_LOOKS_NOMINAL = re.compile(r"..(?:tion|sion|ment|ness|ity|ance|ence|ship|age|ure|[^p]er|or)s?$")
_NOUNS = word_set("""
    address amount area array balance bytes child class client code cost count daemon data date day digit directory
    entry enum event field file hash height id index interface item key kind label leaf length letter level limit line
    link list map method mode name node number object offset parent path prefix price property proxy rate ratio
    resource root score set singleton size state status string suffix sum tag tax text thread time title token total
    type uri url value weight width wildcard
""")
_UNCOUNTED = word_set("access capacity children content data information input more room space stock text time work")
_UNCOUNTED_ENDS = (" content", " data", " info", " information", "metadata", " text")
_ADVERBS = word_set("again always back down here later least most never now off once out today twice")
_PRONOUNS = word_set("self me my myself one two three less more")
_LEVELS = word_set("debug info warn trace fine verbose")
# `isConnectionBased` and `isThreadSafe` have one adjective in two words, and no subject of their own.
_SUFFIXES = word_set("aware backed based bound free oriented owned related safe scoped sized")
_INSIDE_NOUNS = word_set("of per in between")
_BEFORE_ARTICLES = word_set("after at before during from into on over to under until within")
_UNITS = word_set("ms millis milliseconds nanos seconds")
_SHORT_WORDS = word_set("auth db go ids ok pane")  # which the vocabulary lacks
# Any other three letters that stand alone are more often initials than a word.
_WORDS_OF_THREE = word_set("""
    age bag bar bid bin bit box bus cap car cat cut day dog dot end fax fee gap hit hub jar job key lab leg log map
    mix net pad pay pen pet pin pod row run sex sku tab tag tax tip top toy use vet war way web win zip
""")
# "This interface" would be the type, and not one of its objects.
_NO_SUBJECTS = word_set("bean data helper info util class enum interface")
#: What their predicates ask is about the code that they run.
HARNESSES = ("this test ", "this benchmark ")
# Short for one of several words, so that they are best left as code.
_CLIPPED = word_set("""
    attrib attribs attrs cfg coll conn cred creds desc exc idx img iter offs opt opts pars prio res resp ret sock
    vals certs delim impl impls infos proc refs specs stat util utils
""")
# The abbreviations that have a second reading: `val` is also a keyword, `ch` a channel, and `init` initial.
_AMBIGUOUS = word_set("cb ch col cur doc el ex fn init pos req val")
_EXPANSIONS = {short: full for short, full in ABBREVIATIONS.items() if short not in _AMBIGUOUS}
# The prefixes of `IFile` and Swing's `JPanel` are not said; a `JMeterProperty` is no meter property.
_TYPE_PREFIX = re.compile(r"^I(?=[A-Z][a-z])|^J(?=Button|Check|Com|Dialog|Frame|Label|List|Menu|Panel|Tab|Text|Tree)")
_PREFIX = re.compile(r"^(?:_+|[ms]_|(?:[ms]|my|our|the|an?)(?=[A-Z][a-z]))")


def code(text: str) -> str:
    """Java text as a piece of a sentence. A backtick or a control character becomes its octal escape."""
    text = re.sub(r"\s*[\r\n]\s*(?=\.)|(?<=\()\s*[\r\n]\s*", "", text.strip())
    text = re.sub(r"\s*[\r\n]\s*", " ", text)
    return "`" + _UNPRINTABLE.sub(lambda found: f"\\{ord(found[0]):03o}", text) + "`"


def prose_of(text: str) -> str:
    """Without its code and what is in brackets."""
    return re.sub(r"`[^`]*`|\([^()]*\)", "", text)


def spoken(words: Iterable[str], name: str = "") -> str:
    """Abbreviations are spelled out, and acronyms keep the capitals that they have in `name`."""
    capitals = acronyms_in(name)
    return " ".join(
        capitals.get(word)
        or (word.upper() if word in ACRONYMS else "IDs" if word == "ids" else _EXPANSIONS.get(word, word))
        for word in words
    )


def is_speakable(name: str) -> bool:
    """Whether splitting the name into words loses nothing."""
    words = words_of(name)
    return bool(words) and "".join(words) == re.sub(r"[_$]", "", name).lower()


def name_words(name: str) -> tuple[str, ...]:
    return words_of(name) if is_speakable(name) else ()


def are_words(words: Sequence[str], name: str = "") -> bool:
    """Whether a reader knows each as a word, a number, or an acronym that `name` has in capitals."""
    return bool(words) and all(is_word(word) or word.isdigit() or word in acronyms_in(name) for word in words)


def noun(name: str) -> str:
    return spoken(words_of(name), name) if are_words(name_words(name), name) else code(name)


def is_adjective(word: str) -> bool:
    """Participles count."""
    if word.endswith("ing") and len(word) > 5:
        return word not in _ING_NOUNS
    return word in _ADJECTIVES or (bool(_LOOKS_ADJECTIVAL.search(word)) and word not in _NOT_ADJECTIVES)


def is_noun(word: str) -> bool:
    """Whether the word is surely one."""
    word = ABBREVIATIONS.get(word, word)
    return not is_adjective(word) and bool({word, word.removesuffix("s")} & _NOUNS or _LOOKS_NOMINAL.search(word))


def thing(words: Sequence[str], name: str = "") -> str:
    """The words as a noun phrase without its article; empty if they would not read as one."""
    if not are_words(words, name) or words[-1].isdigit() or min(map(len, words)) < 1 + "".join(words).isascii():
        return ""
    if any(one == two for one, two in pairwise(words)):
        return ""
    first, last = words[0], words[-1]
    if first in FUNCTION_WORDS or first in QUESTIONS or last in FUNCTION_WORDS or last in _ADVERBS:
        return ""
    if len(words) == 1 and len(first) == 3 and first.isascii() and spoken(words, name) == first:
        return first if first in _WORDS_OF_THREE or is_noun(first) else ""
    if re.search(r"\d (?:st|nd|rd|th)\b", " ".join(words)):  # "98 th"
        return ""
    if first in _PRONOUNS and (first != "self" or not words[1:]):
        return ""
    if is_adjective(last) or (last.endswith("ly") and last not in ("reply", "family", "assembly", "supply")):
        return ""
    if (last in ACTIONS - NOUNS_TOO and len(words) == 1) or (first in ("get", "set", "do") and len(words) > 1):
        return ""
    if last in _UNITS and words[1:] and words[-2] not in ("in", "per", "max", "min", "total") and thing(words[:-1]):
        return f"{spoken(words[:-1], name)} in {ABBREVIATIONS.get(last, last)}"
    if first in ("num", "nr") and words[1:] and words[1] != "of":
        return f"number of {spoken(words[1:], name)}"
    return _with_articles(words, name)


def _with_articles(words: Sequence[str], name: str) -> str:
    """A name drops the article after a preposition. Only after "as" is it certain which one."""
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        if word == "as":
            return f"{spoken(words[:at], name)} as {indefinite(spoken(rest, name))}" if is_surely_thing(rest) else ""
        if word in _BEFORE_ARTICLES and not (word == "to" and rest[0] in ACTIONS | {"live", "be"}):
            return ""
    return spoken(words, name)


def is_surely_thing(words: Sequence[str]) -> bool:
    """Whether the words are a noun phrase however they are read: no clause, no verb, and a known noun at the end."""
    if not thing(words) or not FUNCTION_WORDS.isdisjoint(words) or not (ACTIONS - NOUNS_TOO).isdisjoint(words):
        return False
    return is_noun(words[-1]) or words[-1] in NOUNS_TOO or is_plural(words[-1])


def thing_named(variable: str) -> str:
    variable = _PREFIX.sub("", variable)
    words = name_words(variable)
    return "" if variable.isupper() or is_clause(words) else thing(words, variable)


def is_clause(words: Sequence[str]) -> bool:
    """As `upgradeToHandler` and `tasksExecutePerRun` are, so that no article can stand before them."""
    ends_in_verb = any(word in ACTIONS - NOUNS_TOO and after in _INSIDE_NOUNS for word, after in pairwise(words))
    return ends_in_verb or not (FUNCTION_WORDS - _INSIDE_NOUNS).isdisjoint(words)


def is_word(word: str) -> bool:
    """Another script is taken on trust."""
    if word in _EXPANSIONS or word in ACRONYMS or word in FUNCTION_WORDS or word in ACTIONS or word in _SHORT_WORDS:
        return True
    if word in _CLIPPED:
        return False
    return not word.isascii() or word.removesuffix("s") in _WORDS_OF_THREE or is_english_word(word)


def acronyms_in(name: str) -> dict[str, str]:
    """`{"bsf": "BSF"}` for `BSFManager`. The capitals of a constant mean nothing."""
    return {} if name.isupper() else {word.lower(): word for word in re.findall(r"[A-Z]{2,}(?![a-z])", name)}


def article(phrase: str) -> str:
    return "an" if _VOWEL_SOUND.match(phrase.lstrip('`"')) else "a"


def is_plural(phrase: str) -> bool:
    head = re.split(r" (?:of|for|in|from|with|to|that|whose) ", phrase)[0].rpartition(" ")[2]
    return head in ("children", "people") or (head.endswith("s") and not head.endswith(("ss", "us", "is", "alias")))


def indefinite(phrase: str) -> str:
    """Plurals and mass nouns go without an article."""
    is_uncounted = phrase in _UNCOUNTED or phrase.endswith(_UNCOUNTED_ENDS)
    return phrase if is_plural(phrase) or is_uncounted else f"{article(phrase)} {phrase}"


def plural(phrase: str) -> str:
    if phrase.endswith("`"):
        return f"{phrase} objects"
    if is_plural(phrase) or phrase.endswith("data"):
        return phrase
    if phrase.endswith("child"):
        return phrase + "ren"
    if re.search("[^aeiou]y$", phrase):
        return phrase[:-1] + "ies"
    return phrase + ("es" if phrase.endswith(("s", "sh", "ch", "x")) else "s")


def singular(phrase: str) -> str:
    """Empty if the phrase is no regular plural."""
    if phrase.endswith("children"):
        return phrase.removesuffix("ren")
    if not is_plural(phrase) or not phrase.endswith("s"):
        return ""
    return (
        re.sub(r"(?<=[^aeiou])ies$", "y", phrase)
        if phrase.endswith("ies")
        else re.sub(r"(?:(?<=ss)|(?<=sh)|(?<=[^a]ch)|(?<=x)|(?<=tus))es$|s$", "", phrase)
    )


def listed(items: Sequence[str], joint: str = "and") -> str:
    if len(items) < 3:
        return f" {joint} ".join(items)
    return f"{', '.join(items[:-1])} {joint} {items[-1]}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def head_of(type_text: str) -> str:
    """`List` for `java.util.List<Path>[]`."""
    return re.split(r"[<\[]|\.\.\.", type_text)[0].rpartition(".")[2].strip()


def type_noun(text: str) -> str:
    """`List<Path>` gives "list", `byte[]` "byte array", and a type variable "value"."""
    head = _TYPE_PREFIX.sub("", head_of(text))
    if text.endswith(("]", "...")):
        return f"{noun(head)} array" if len(head) > 1 else "array"
    if head in _VAGUE_TYPES or len(head) <= 1:
        return "value"
    return thing(name_words(head), head) or code(head)


def this(owner: str) -> str:
    """ "this pool" for `GenericObjectPool`."""
    words = [word for word in name_words(owner) if word not in ("impl", "base", "support") and word.isalpha()]
    if words[-1:] == ["tests"] or words[-2:] == ["test", "case"]:
        return "this test"
    # `ThreadWithPumper` is no pumper, and `TestParser` may be no parser.
    head = words[-1:] if FUNCTION_WORDS.isdisjoint(words[1:]) and words[:1] != ["test"] else []
    is_named = thing(head, owner) and not is_plural(head[0]) and head[0] not in _NO_SUBJECTS
    return f"this {thing(head, owner)}" if is_named else "this object"


def participle(verb: str) -> str:
    irregular = {"build": "built", "find": "found", "read": "read", "split": "split"}
    if verb in ("format", "trim", "wrap"):
        return f"{verb}{verb[-1]}ed"
    return irregular.get(verb) or (verb[:-1] + "ied" if verb.endswith("y") else verb.removesuffix("e") + "ed")


def agreeing(subject: str, predicate: str) -> str:
    """A clause whose verb, given in the singular, agrees with its subject."""
    return f"{subject} {for_many(predicate) if is_plural(subject) else predicate}"


def for_many(predicate: str) -> str:
    verb, space, rest = predicate.partition(" ")
    irregular = {"is": "are", "has": "have", "does": "do", "was": "were", "passes": "pass"}
    return (irregular.get(verb) or PLAIN_VERBS.get(verb) or verb.removesuffix("s")) + space + rest


def question(name: str, subject: str, holds: bool = True) -> str:
    """The clause that a predicate's name asks about `subject`; empty if the name does not read as one."""
    verb, *rest = name_words(name) or ("",)
    if rest[:1] == ["not"] and rest[1:]:
        holds, rest = not holds, rest[1:]
    if not all(is_word(word) for word in rest) or (rest and rest[-1] in FUNCTION_WORDS - {"up", "on"}):
        return ""
    said = spoken(rest, name)
    if not holds and {"or", "and"} & set(rest):
        said = f"({said})"
    if verb == "is" and rest:
        return _state(subject, rest, said, "is" if holds else "is not", name)
    if verb == "has" and rest:
        if is_adjective(rest[-1]) or rest[0] == "been":
            had = rest[-1].endswith("ed") and (len(rest) == 1 or rest[0] == "been")
            what = said if had else f"a {said} element" if holds else f"{said} element"
            simple = had or rest in (["next"], ["previous"])
            return agreeing(subject, f"has{'' if holds else ' not' if had else ' no'} {what}") if simple else ""
        cut = next((at for at, word in enumerate(rest) if at and word in FUNCTION_WORDS), len(rest))
        is_named = thing(rest[:cut], name) and not {"or", "and"} & set(rest)
        some = indefinite(head := spoken(rest[:cut], name)) + said.removeprefix(head)
        return agreeing(subject, f"has {some}" if holds else f"has no {said}") if is_named else ""
    if verb in ("can", "should", "must", "will") and rest:
        negated = "cannot" if verb == "can" else f"{verb} not"
        acts = rest[0] in VERBS or rest[0] == "be" or len(rest) == 1
        return f"{subject} {verb if holds else negated} {said}" if acts else ""
    if (verb in ("needs", "contains", "supports", "requires", "allows", "uses") and rest) or name == "exists":
        return agreeing(subject, f"{verb if holds else 'does not ' + verb[:-1]} {said}".rstrip())
    return ""


def _state(subject: str, words: Sequence[str], said: str, verb: str, name: str) -> str:
    """`isOpen`, `isDirectory` and `isCacheEnabled` each need another sentence."""
    modified = words[0] in FUNCTION_WORDS or words[0].endswith("ly") or is_adjective(words[0])
    if len(words) > 1 and words[-1] in _SUFFIXES and is_adjective(words[-1]):
        return agreeing(subject, f"{verb} {said}") if len(words) == 2 else ""
    if len(words) > 1 and is_adjective(words[-1]) and not modified and not FUNCTION_WORDS.intersection(words):
        topic = thing(words[:-1], name)
        whose = "" if subject.startswith("this ") else f" of {subject}"
        if not topic or not QUESTIONS.isdisjoint(words) or words[-2] in _LEVELS or (whose and not is_noun(words[-2])):
            return ""
        return agreeing(f"the {topic}{whose}", f"{verb} {words[-1]}")
    if words[0] in ACTIONS - NOUNS_TOO - _ADJECTIVES or (len(words) > 1 and words[0] in ("use", "fail")):
        return ""
    is_kind = is_noun(words[-1]) and not FUNCTION_WORDS.intersection(words)
    is_quality = is_adjective(words[-1]) or _MAY_BE_ADJECTIVAL.search(words[-1]) or FUNCTION_WORDS.intersection(words)
    if not (is_kind or is_quality) and (words[1:] or said.isascii()):
        return ""  # "is native engine" or "is cache": the last word could be a noun or not
    return agreeing(subject, f"{verb} {indefinite(said) if is_kind else said}")
