"""What a reading of a hint may assume, and what each assumption costs. Lower is likelier."""

COSTS = {
    # A name that is not said as it is spelled.
    "inflected": 0.1,
    "minor word": 0.2,
    "added word": 0.3,
    "shortened": 0.3,
    "part of a name": 0.5,
    "synonym": 0.7,
    "half a name": 0.8,
    "meaning": 1.4,
    "typo": 0.4,
    "by its type": 0.4,
    "other number": 0.5,  # a plural for one value, or a singular for many
    "opposite": 0.3,
    # Something that the hint leaves unsaid.
    "owner": 0.25,
    "subject": 0.3,
    "field": 0.15,
    "hop": 0.4,
    "argument": 0.15,
    "unnamed argument": 0.5,
    "lookup": 0.6,
    "property": 0.5,
    "guessed property": 1.3,
    "unwrapped": 0.2,
    "converted": 0.2,
    "first match": 0.4,
    "default": 0.3,
    # A word that adds nothing to the code.
    "filler": 0.05,
    "linking verb": 0.4,
    "unit": 0.4,
    "label": 0.3,
    "loose noun": 1.2,
    "unquoted text": 1.0,
    # The less usual of two readings.
    "slightly unusual": 0.1,
    "noun": 0.1,  # a test that is worded as a thing
    "unusual": 0.4,
    "brackets": 0.4,  # that the hint does not have
    "far-fetched": 1.0,
    "unread result": 1.2,
    "recipe": 1.0,
    # One rule has words that others only piece together.
    "set phrase": -0.3,
    # Free. These record that the code bears out a qualifier of the whole hint, or what it does.
    "ignores case": 0.0,
    "minds the ends": 0.0,
    "changes": 0.0,
    "open type": 0.0,
}
