"""Plain words for the errors that come of pasting from a document, or of writing a power as on paper."""

CARET = "In Python, ^ is not a power. For a power, write **, as in x**2."
# Python's own message gives the code point of the character that it cannot read.
_PASTED = {
    "‘’“”": "A quotation mark is curly, as in a word processor. Type a straight one, ' or \", in its place.",
    "−–—": "A sign looks like a minus, but is not the keyboard's. Delete it and type - in its place.",
    "×·": "Python multiplies with *. Type that in place of the × or ·.",
    "\u00a0\u202f\u200b": "A space is a no-break or invisible one, as in pasted text. Type the line's spaces again.",
}


def hint(error: BaseException) -> str:
    """What to type instead, or "" if the error is of no such kind."""
    if isinstance(error, SyntaxError):
        for characters, advice in _PASTED.items():
            if any(f"U+{ord(character):04X}" in str(error) for character in characters):
                return advice
    is_caret = isinstance(error, TypeError) and any(sign in str(error) for sign in ("bitwise_xor", "for ^"))
    return CARET if is_caret else ""
