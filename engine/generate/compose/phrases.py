"""Words that several rules share, in the notation of patterns."""

from limner.engine.english.identifiers import word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.patterns import any_of

THEN = ",|and|then|;|,_and|,_then|and_then|,_and_then|;_then|,_finally|and_finally|,_but|but"
IF = "if|when|whenever|once|in_case|only_if|only_when|as_soon_as|provided|provided_that|as_long_as|if_and_only_if|iff"
UNLESS = "unless|except_if|except_when"
ELSE = "else|otherwise|or_else|or_otherwise|if_not"
GET = (
    "get|gets|return|returns|find|finds|compute|computes|calculate|calculates|calc|collect|collects|list|lists|give"
    "|gives"
    "|give_me|give_back|fetch|fetches|determine|determines|work_out|figure_out|what_is|what_are|what|which|produce"
    "|extract|look_up|looks_up|lookup|grab|pick|select|take|load|loads|retrieve|retrieves|read|use|gather|locate|obtain"
    "|search_for|look_for|need|want|pull|hand_back|show_me|tell_me|who|derive"
)
MAKE = "new|create|creates|build|builds|make|makes|construct|constructs|instantiate|fresh|set_up|assemble"
EACH = "each|every|all|all_of|each_of|every_one_of"
THROW = "throw|throws|raise|fail|fails|fail_with|reject_with|error_out|blow_up|complain|reject|refuse|throw_new"
SUPERLATIVE = any_of(thesaurus().superlatives)
COMPARATIVE = any_of(thesaurus().comparatives)
PRONOUNS = word_set("it they them this that one ones he she him itself those these")
POSSESSIVES = "its|their|his|her"
PREPOSITIONS = word_set("to from for with on in into at by of as using via under onto about against through per inside")
# Nouns that stand for any element.
THINGS = word_set("""
    one ones those item items element elements entry entries value values thing things anything everything anyone
    everyone someone anybody everybody something rest record records object objects result results part parts
""")


# Verbs that only say that two things are related.
LINKING_VERBS = word_set("""
    belong belongs belonging live lives living work works working made done held kept sent put set located based owned
    owe owes owing been go goes going come comes coming take takes taking stay stays fall falls falling happen happens
""")
UNITS_OF_MEASURE = word_set("""
    km kms kilometres kilometers miles mi metres meters m cm mm ft feet inches kg kgs kilos kilograms g grams mg lb lbs
    tons tonnes l litres liters ml gallons degrees c celsius f kwh kw watts volts mph kph bpm rpm px pixels stars points
    pts units pieces pages calories kcal hectares ha acres sqm people persons
""")
