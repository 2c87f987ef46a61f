"""What well-known methods mean.

A key is a class for a static method, or else a family of `Body.family` or `*` for any receiver; then the method's name
and its number of arguments. In a wording, `{0}` is the receiver and `{1}` the first argument.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from tree_sitter import Node

from limner.engine.comment.facts.body import arguments_of
from limner.engine.comment.facts.expressions.voice import Voice
from limner.engine.java.syntax import name_of, text_of

Table = Mapping[tuple[str, str, int], str]


def _table(rows: str) -> Table:
    table: dict[tuple[str, str, int], str] = {}
    for row in rows.strip().splitlines():
        key, wording = row.split(": ", 1)
        owners, names, counts = (part.split("|") for part in key.split())
        table |= {(owner, name, int(count)): wording for owner in owners for name in names for count in counts}
    return table


VALUES = _table("""
    Math|Integer|Long|Double min 2: the smaller of {1} and {2}
    Math|Integer|Long|Double max 2: the larger of {1} and {2}
    Math clamp 3: {1}, limited to the range from {2} to {3}
    Math abs 1: the absolute value of {1}
    Math sqrt 1: the square root of {1}
    Math pow 2: {1} to the power of {2}
    Math round 1: {1}, rounded to the nearest whole number
    Math floor 1: {1}, rounded down
    Math ceil 1: {1}, rounded up
    number min 1: the smaller of {0} and {1}
    number max 1: the larger of {0} and {1}
    number add 1: the sum of {0} and {1}
    number subtract 1: the difference of {0} minus {1}
    number multiply 1: the product of {0} and {1}
    number divide 1|2|3: the quotient of {0} and {1}
    number negate 0: the negation of {0}
    number abs 0: the absolute value of {0}
    number setScale 2: {0}, rounded to {1} decimal places
    Collections unmodifiableList|unmodifiableSet|unmodifiableMap|unmodifiableCollection 1: an unmodifiable view of {1}
    Collections unmodifiableSortedSet|unmodifiableSortedMap 1: an unmodifiable view of {1}
    Collections synchronizedList|synchronizedSet|synchronizedMap 1: a synchronized view of {1}
    List|Set|Map|ImmutableList|ImmutableSet|ImmutableMap copyOf 1: an unmodifiable copy of {1}
    Collections emptyList 0: an empty list
    Collections emptySet 0: an empty set
    Collections emptyMap 0: an empty map
    List of 0: an empty list
    Set of 0: an empty set
    Map of 0: an empty map
    Stream empty 0: an empty stream
    Collections singletonList 1: a list of only {1}
    Collections singleton 1: a set of only {1}
    Collections min 1: the smallest of {1}
    Collections max 1: the largest of {1}
    Collections frequency 2: the number of times that {2} occurs in {1}
    Arrays copyOf 2: a copy of {1} whose length is {2}
    Arrays toString 1: the elements of {1} as a string
    Arrays stream 1: a stream of {1}
    Optional empty 0: an empty `Optional`
    Optional of|ofNullable 1: an `Optional` of {1}
    CompletableFuture completedFuture 1: a future that is already completed with {1}
    Objects requireNonNullElse 2: {1}, or {2} if that is `null`
    Objects hashCode|hash 1: a hash code of {1}
    Integer|Long|Double|Float|Short|Byte|Character compare 2: the result of comparing {1} with {2}
    Integer parseInt 1: {1}, parsed as an integer
    Long parseLong 1: {1}, parsed as a `long`
    Double parseDouble 1: {1}, parsed as a `double`
    BigDecimal|BigInteger valueOf 1: {1}
    String valueOf 1: {1} as a string
    Integer|Long|Double toString 1: {1} as a string
    String join 2: {2}, joined by {1}
    System currentTimeMillis 0: the current time in milliseconds
    System nanoTime 0: the current value of `System.nanoTime`
    System getProperty 1: the system property {1}
    System getProperty 2: the system property {1}, or {2} if it is not set
    System getenv 1: the environment variable {1}
    Thread currentThread 0: the current thread
    LocalDate now 0|1: today's date
    Instant|LocalDateTime|ZonedDateTime|OffsetDateTime|LocalTime now 0|1: the current time
    Duration between 2: the time from {1} to {2}
    DAYS between 2: the number of days from {1} to {2}
    UUID randomUUID 0: a random UUID
    Files readString|readAllBytes 1|2: the contents of {1}
    Files readAllLines 1|2: the lines of {1}
    Files size 1: the size of {1} in bytes
    ResponseEntity ok 1: a 200 (OK) response with {1}
    map get 1: the value for {1} in {0}
    map getOrDefault 2: the value for {1} in {0}, or {2} if there is none
    map computeIfAbsent 2: the value for {1} in {0}, which is created and stored if there is none
    map keySet 0: a view of the keys of {0}
    map values 0: a view of the values of {0}
    map entrySet 0: a view of the entries of {0}
    list get 1: the element of {0} at {1}
    list|string indexOf 1: the index of the first occurrence of {1} in {0}, or `-1` if there is none
    list|string lastIndexOf 1: the index of the last occurrence of {1} in {0}, or `-1` if there is none
    list|queue getFirst 0: the first element of {0}
    list|queue getLast 0: the last element of {0}
    queue peek|peekFirst 0: the head of {0}, or `null` if there is none
    list|queue|collection iterator 0: an iterator over {0}
    list|queue|collection stream 0: a stream of {0}
    list|queue|collection toArray 0|1: an array of {0}
    optional get|orElseThrow 0|1: {0}
    optional orElse 1: {0}, or {1} if there is none
    atomic get|intValue|longValue|sum 0: {0}
    local get 0: the current thread's value of {0}
    string trim|strip 0: {0} without leading and trailing white space
    string toLowerCase 0|1: {0} in lower case
    string toUpperCase 0|1: {0} in upper case
    string substring 1: the part of {0} from {1} on
    string charAt 1: the character of {0} at {1}
    string getBytes 0|1: the bytes of {0}
    string replace 2: {0} with each {1} replaced by {2}
    string replaceAll 2: {0} with each match of {1} replaced by {2}
    string split 1: the parts of {0} between matches of {1}
    path resolve 1: {1}, resolved against {0}
    * clone 0: a copy of {0}
    * toString 0: {0} as a string
    * hashCode 0: the hash code of {0}
    * compareTo 1: the result of comparing {0} with {1}
    * plusDays 1: {0} plus {1} days
    * minusDays 1: {0} minus {1} days
""")
#: Calls that change their receiver, as verb phrases.
EFFECTS = _table("""
    list|queue|collection add|offer|addLast|offerLast|put|addElement 1: adds {1} to {0}
    list|queue addFirst|offerFirst 1: adds {1} at the start of {0}
    list|queue push 1: pushes {1} onto {0}
    list add 2: inserts {2} into {0} at {1}
    list set 2: replaces the element of {0} at {1} with {2}
    list|queue|collection addAll 1: adds all of {1} to {0}
    list|queue|collection remove 1: removes {1} from {0}
    list|queue|collection removeAll 1: removes all of {1} from {0}
    list|queue|collection retainAll 1: removes from {0} all but {1}
    list|queue|collection|map clear 0: clears {0}
    queue poll|pollFirst|removeFirst|remove|pop|take 0: removes the head of {0}
    queue pollLast|removeLast 0: removes the last element of {0}
    map put|setProperty 2: stores {2} under {1} in {0}
    map putIfAbsent 2: stores {2} under {1} in {0}, unless that key has a value
    map putAll 1: copies the entries of {1} into {0}
    map remove 1: removes the entry for {1} from {0}
    text append 1: appends {1} to {0}
    atomic set|lazySet|getAndSet 1: sets {0} to {1}
    atomic incrementAndGet|getAndIncrement|increment 0: increments {0}
    atomic decrementAndGet|getAndDecrement|decrement 0: decrements {0}
    atomic addAndGet|getAndAdd|add 1: adds {1} to {0}
    local set 1: sets {0} to {1} for the current thread
    local remove 0: clears {0} for the current thread
    Collections sort 1|2: sorts {1} in place
    Arrays sort 1|2: sorts {1} in place
    Collections reverse 1: reverses {1} in place
    Collections shuffle 1|2: shuffles {1} in place
    Collections addAll 2: adds all of {2} to {1}
    Arrays fill 2: fills {1} with {2}
    Thread sleep 1: sleeps for {1} milliseconds
    System exit 1: exits the JVM
    System setProperty 2: sets the system property {1} to {2}
    System clearProperty 1: clears the system property {1}
    out println|print 1: prints {1} to standard output
    err println|print 1: prints {1} to standard error
    Files delete 1: deletes {1}
    Files deleteIfExists 1: deletes {1} if it exists
    Files createDirectories 1: creates {1} and its missing parents
    Files write|writeString 2: writes {2} to {1}
    Files copy 2|3: copies {1} to {2}
    Files move 2|3: moves {1} to {2}
    * addAttribute|addObject 2: adds the attribute {1} to {0}
    * countDown 0: counts down {0}
    * notifyAll|signalAll 0: wakes the threads that wait on {0}
    * await|join 0: waits for {0}
    * shutdown|shutdownNow 0: shuts down {0}
    * interrupt 0: interrupts {0}
    * println|print 1: prints {1} to {0}
    * write 1: writes {1} to {0}
""")
#: What such a call also returns, if the code asks for it.
RESULTS = _table("""
    map put 2: the previous value, or `null` if there was none
    map putIfAbsent 2: the value that was there, or `null` if there was none
    map remove 1: the removed value, or `null` if there was none
    list set 2: the previous element
    queue poll|pollFirst|pollLast 0: the removed element, or `null` if there was none
    queue removeFirst|removeLast|remove|pop|take 0: the removed element
    atomic incrementAndGet|decrementAndGet 0: the new value
    atomic addAndGet 1: the new value
    atomic getAndIncrement|getAndDecrement 0: the previous value
    atomic getAndAdd|getAndSet 1: the previous value
""")
#: A subject, then what is said of it if the call gives `true`, and if it gives `false`.
TESTS = _table("""
    * equals|contentEquals 1: {0}/equals {1}/does not equal {1}
    Objects|Arrays equals 2: {1}/equals {2}/does not equal {2}
    Objects isNull 1: {1}/is `null`/is not `null`
    Objects nonNull 1: {1}/is not `null`/is `null`
    * equalsIgnoreCase 1: {0}/equals {1}, ignoring case/does not equal {1}, ignoring case
    * contains 1: {0}/contains {1}/does not contain {1}
    * containsAll 1: {0}/contains all of {1}/does not contain all of {1}
    * containsKey 1: {0}/has an entry for {1}/has no entry for {1}
    * startsWith 1: {0}/starts with {1}/does not start with {1}
    * endsWith 1: {0}/ends with {1}/does not end with {1}
    * matches 1: {0}/matches {1}/does not match {1}
    * isBefore|before 1: {0}/is before {1}/is not before {1}
    * isAfter|after 1: {0}/is after {1}/is not after {1}
    * isInstance 1: {1}/is an instance of {0}/is not an instance of {0}
    * isAssignableFrom 1: {1}/is assignable to {0}/is not assignable to {0}
    * hasNext|hasMoreElements 0: {0}/has more elements/has no more elements
    * mkdirs|mkdir|createNewFile 0: {0}/can be created/cannot be created
    file canRead 0: {0}/can be read/cannot be read
    file canWrite 0: {0}/can be written/cannot be written
    * isNaN 0: {0}/is NaN/is not NaN
    Double|Float isNaN 1: {1}/is NaN/is not NaN
    StringUtils hasText 1: {1}/has text/is `null` or blank
    StringUtils hasLength 1: {1}/is not empty/is `null` or empty
    StringUtils|CollectionUtils|ObjectUtils isEmpty 1: {1}/is `null` or empty/is not empty
    StringUtils isBlank 1: {1}/is `null` or blank/is not blank
    Boolean getBoolean 1: the system property {1}/is `"true"`/is not `"true"`
""")
_NAMES = {id(table): {name for _, name, _ in table} for table in (VALUES, EFFECTS, RESULTS, TESTS)}
_SLOT = re.compile(r"\{(\d)\}")


def wording_of(table: Table, call: Node, voice: Voice) -> str:
    """Still with its slots; empty if the table does not know the call."""
    name, receiver = name_of(call), call.child_by_field_name("object")
    if call.type != "method_invocation" or name not in _NAMES[id(table)] or not receiver or receiver.type == "super":
        return ""
    count, written = len(arguments_of(call)), text_of(receiver)
    owner = written.rpartition(".")[2]
    is_class = owner[:1].isupper() and (not owner.isupper() or (owner, name, count) in table)
    if is_class or written in ("System.out", "System.err"):
        return table.get((owner, name, count), "")
    family = voice.body.family(receiver)
    if (family, name, count) == ("list", "remove", 1) and voice.body.resolver.type_of(
        arguments_of(call)[0]
    ).name == "int":
        return "removes the element of {0} at {1}" if table is EFFECTS else "the removed element" * (table is RESULTS)
    return table.get((family, name, count)) or table.get(("*", name, count), "")


def filled(wording: str, call: Node, voice: Voice) -> str:
    operands = [call.child_by_field_name("object") or call, *arguments_of(call)]
    return _SLOT.sub(lambda slot: voice.value(operands[int(slot[1])]), wording)
