"""The little English that identifiers need: verbs and abbreviations."""

from __future__ import annotations


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERBS = word_set("""
    abort accept acquire activate adapt add adjust advance allocate allow analyze append apply approve archive ask
    assert assign associate attach attempt authenticate authorize await begin bind borrow build calculate call cancel
    capture cast change check choose clamp clean clear clone close collect combine commit compare compile complete
    compose compress compute concatenate configure confirm connect construct consume convert copy count create
    deactivate declare decode decompress decorate decrease decrement decrypt define delegate delete deposit dequeue
    deregister derive describe deserialize destroy detach detect determine disable discard disconnect dispatch display
    dispose divide do download drain draw drop dump edit emit enable encode encrypt end enqueue ensure enter escape
    establish evaluate evict exclude execute exit expand export expose extract fail fetch fill filter find finish fire
    flush force format forward free generate get give handle hide ignore implement import include increase increment
    indicate initialise initialize insert inspect install instantiate invalidate invoke iterate join launch list load
    locate lock log look make map mark match merge modify move multiply normalise normalize notify obtain offer open
    output override parse pass pause pay peek perform persist pick poll pop populate prepare prepend print process
    produce provide publish purge push put query read receive record recover redirect redo reduce refresh register
    reject release reload remove rename render repeat replace report represent request require reset resize resolve
    restore resume retain retrieve retry return reverse revoke rotate run sanitize save scan schedule search seek select
    send serialize set shift show shuffle shut signal skip sleep sort specify split start stop store strip submit
    subscribe subtract supply suspend swap switch synchronize take tell terminate test throw toggle tokenize transfer
    transform translate traverse trigger trim truncate try turn undo unlock unregister unsubscribe unwrap update upload
    use validate verify visit wait walk withdraw wrap write
""")
ARTICLES = frozenset({"a", "an", "the"})
FUNCTION_WORDS = word_set("""
    a about after against all also an and any are as at be because been before being between but by can could do does
    during each either for from has have how if in into is it its may must no not of on once only onto or other our
    over per should since so some such than that the their them then there these they this those through to under
    unless until up upon using via was we were what when where whether which while whose will with within without would
""")
ABBREVIATIONS = {
    "addr": "address",
    "arg": "argument",
    "args": "arguments",
    "arr": "array",
    "attr": "attribute",
    "attrs": "attributes",
    "buf": "buffer",
    "cb": "callback",
    "cfg": "configuration",
    "ch": "character",
    "char": "character",
    "chars": "characters",
    "clazz": "class",
    "cls": "class",
    "cmd": "command",
    "col": "column",
    "config": "configuration",
    "conn": "connection",
    "ctx": "context",
    "cur": "current",
    "dest": "destination",
    "dir": "directory",
    "doc": "document",
    "dst": "destination",
    "el": "element",
    "elem": "element",
    "env": "environment",
    "err": "error",
    "ex": "exception",
    "fn": "function",
    "func": "function",
    "idx": "index",
    "init": "initialize",
    "len": "length",
    "max": "maximum",
    "millis": "milliseconds",
    "min": "minimum",
    "ms": "milliseconds",
    "msg": "message",
    "nanos": "nanoseconds",
    "num": "number",
    "obj": "object",
    "param": "parameter",
    "params": "parameters",
    "pos": "position",
    "prev": "previous",
    "prop": "property",
    "props": "properties",
    "ref": "reference",
    "req": "request",
    "resp": "response",
    "src": "source",
    "stmt": "statement",
    "str": "string",
    "val": "value",
}
ACRONYMS = word_set("""
    api ascii cpu css csv dns dom dtd eof ftp gui html http https id io ip jdbc jdk jms jmx jndi jpa json jsp jvm ldap
    mime os pdf rmi sax sql ssl tcp tls udp ui uri url utc utf uuid xml xslt
""")


def third_person(verb: str) -> str:
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"


PLAIN_VERBS = {third_person(verb): verb for verb in VERBS}
