import re

from redthread_checks.grams import content_words
from redthread_core import words_in

STEM_LETTERS = 5


def stems(text: str) -> list[str]:
    """The telling words of a line of a plan, in order, without their English endings."""
    words = (word.removesuffix("'s") for word in content_words(words_in(text)))
    return [re.sub(r"(?<=\w{3})(?:ed|ing|e?s|e)$", "", word)[:STEM_LETTERS] for word in words]
