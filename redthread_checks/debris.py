"""Text that is not fiction: a model talking to its user, or handing back its prompt."""

import re
import unicodedata
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.displayed import displayed
from redthread_checks.remarks import as_remark, is_an_editors, is_note
from redthread_core import Finding, Kind, Scene, Scope, Severity, Span, Text, check, words_in

_TAGS = ("expendable", "debris")

CHAT_DEBRIS = Kind(
    "chat_debris",
    Severity.BLOCKER,
    Scope.PASSAGE,
    what="A preamble, sign-off or remark addressed to whoever asked for the scene.",
    why="One such line tells every reader that a machine wrote the book and nobody read it.",
    false_alarm="A narrator who discusses the chapter in hand with the reader.",
    by_eye="The quoted words speak about the writing, and are in no character's mouth.",
    tags=_TAGS,
    name="A chatbot's remark",
)
REFUSAL = Kind(
    "refusal",
    Severity.BLOCKER,
    Scope.PASSAGE,
    what="The model declines the task, or describes itself as an AI assistant.",
    why="A refusal in place of a scene leaves a hole in the story.",
    false_alarm="A machine narrator who declines a request outside quotation marks.",
    by_eye="The quoted paragraph turns down a writing request.",
    tags=_TAGS,
    name="A chatbot's refusal",
)
HEADING = Kind(
    "heading",
    Severity.BLOCKER,
    Scope.PASSAGE,
    what="A title, heading, rule or end marker inside a scene.",
    why="Headings come from the plan at export; a model's own would double them.",
    false_alarm="A sign or headline set in bold on a line of its own.",
    by_eye="The quoted line is a heading or a marker, not a sentence of the story.",
    tags=_TAGS,
    name="Stray heading",
)
PROMPT_LABEL = Kind(
    "prompt_label",
    Severity.BLOCKER,
    Scope.PASSAGE,
    what="An outline label such as 'Setting:', a viewpoint tag or a word count.",
    why="The model is filling in a form, or handing back its brief.",
    false_alarm="A report or a form quoted in the story, line by line.",
    by_eye="The quoted line carries a planning label, a viewpoint or a word count.",
    tags=_TAGS,
    name="Planning label",
)
PLACEHOLDER = Kind(
    "placeholder",
    Severity.BLOCKER,
    Scope.SENTENCE,
    what="A gap left for later, such as [insert name], [rest unchanged] or TODO.",
    why="Something the reader needs is missing.",
    false_alarm="An editor's brackets inside a found document.",
    by_eye="The quoted marker stands where text should be.",
    tags=_TAGS,
    name="Gap left to fill",
)
LEAKED_REASONING = Kind(
    "leaked_reasoning",
    Severity.BLOCKER,
    Scope.PASSAGE,
    what="The model's planning notes, or its control tokens.",
    why="It is the model thinking about the task, not the story.",
    false_alarm="A first-person narrator who is a writer, planning a scene.",
    by_eye="The quoted words are a control tag, or plan how to answer a request.",
    tags=_TAGS,
    name="A chatbot's reasoning",
)

SCRIPT_FORMAT = Kind(
    "script_format",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="Two or more lines are set as a play is, as 'Name: speech', or speech holds a stage "
    "direction in brackets.",
    why="The model has left prose for a transcript, and will stay there.",
    false_alarm="A chapter written as a play, or a transcript that nothing introduces.",
    name="Speech set as a script",
)

#: Every label has one of these, and looking for them is quicker than matching labels.
_LABEL_SIGNS = re.compile(r":|word|pov|view")
_SET_OFF = re.compile(
    r"\[[^\]\n]{6,400}\]|\([^)\n]{9,400}\)|<[^>\n]{9,200}>|\*[^*\n]{9,400}\*|_[^_\n]{9,400}_"
)
_NOT_LATIN = re.compile(r"[^\W\d_\u0000-\u02ff\u1e00-\u1eff]+")
STRAY_SCRIPT = Kind(
    "stray_script",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="Chinese, Japanese or Korean characters, a word of mixed alphabets, or a decoding error.",
    why="Multilingual models slip into another script for a word or two.",
    false_alarm="A sign or a name given in its own script.",
    name="Stray alphabet",
)


def _without_markup(paragraph: Span, text: Text) -> str:
    return text.folded_narration[paragraph.start : paragraph.end].strip("*_#>([ ")


@check(
    CHAT_DEBRIS,
    REFUSAL,
    HEADING,
    PROMPT_LABEL,
    LEAKED_REASONING,
    cases=lexicon.cases("form.debris"),
    streams=True,
)
def debris(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    thinking = list(text.find(lexicon.pattern("debris.reasoning_block"), text.folded))
    for block in thinking:
        yield Finding("leaked_reasoning", block, "The model's reasoning is in the text.")
    for paragraph in text.paragraphs:
        if thinking and any(block.overlaps(paragraph) for block in thinking):
            continue
        line = _without_markup(paragraph, text)
        if not line.strip("░"):
            continue  # all speech
        if _LABEL_SIGNS.search(line) and lexicon.pattern("debris.label").match(line):
            if scene.planned or not _is_the_storys(text, paragraph):
                yield Finding("prompt_label", paragraph, "A planning label stands in the prose.")
        elif lexicon.pattern("debris.heading").fullmatch(paragraph.text):
            if scene.planned or not _is_the_storys(text, paragraph):
                yield Finding("heading", paragraph, "A heading or marker stands inside the scene.")
        elif lexicon.pattern("debris.reasoning").match(line):
            yield Finding("leaked_reasoning", paragraph, "The model is planning its answer.")
        elif lexicon.pattern("debris.refusal").match(line):
            yield Finding("refusal", paragraph, "The model declines to write.")
        elif lexicon.pattern("debris.chat").match(line):
            # A preamble may run straight into the story, which is worth keeping.
            opening = text.sentence_at(paragraph.start + min(12, len(paragraph.text) - 1))
            runs_on = paragraph is text.paragraphs[0] and len(paragraph.text) > 300
            place = text.span(paragraph.start, opening.end) if runs_on else paragraph
            yield Finding("chat_debris", place, "This speaks to the user, not the reader.")
        elif paragraph is text.paragraphs[0] and _speaks_as_itself(scene, paragraph):
            yield Finding("chat_debris", paragraph, "The model opens in its own voice.")
        else:
            yield from _remarks(text, paragraph, line)


def _remarks(text: Text, paragraph: Span, line: str) -> Iterator[Finding]:
    remark, aside = as_remark(text, paragraph, line), _aside(paragraph, text)
    # A letter may use a chatbot's phrase, but not in a paragraph that is all in its manner too.
    if (aside and remark == "sure") or ((aside or remark) and not _is_the_storys(text, paragraph)):
        message, sure = "This speaks to the user, not the reader.", bool(aside) or remark == "sure"
        yield Finding("chat_debris", aside or _last_remarks(text, paragraph), message, certain=sure)


def _last_remarks(text: Text, paragraph: Span) -> Span:
    """A paragraph may begin as story, so this is from its first sentence that is a remark."""
    for sentence in filter(paragraph.contains, text.sentences):
        if as_remark(text, sentence, text.folded_narration[sentence.start : sentence.end]):
            return text.span(sentence.start, paragraph.end)
    return paragraph


def _is_the_storys(text: Text, paragraph: Span) -> bool:
    """A letter or a screen may say what a narrator may not, so long as it is not about the book."""
    signs = (lexicon.pattern("remarks.craft"), lexicon.pattern("remarks.never_shown"))
    about_the_book = any(sign.search(paragraph.text.lower()) for sign in signs)
    return paragraph.start in text.derive(displayed) and not about_the_book


def _speaks_as_itself(scene: Scene, paragraph: Span) -> bool:
    """A third-person scene that opens with a short, unquoted "I" has not begun yet."""
    if scene.planned is None or scene.story.voice.person != "third" or len(paragraph.text) > 300:
        return False
    line = scene.text.folded_narration[paragraph.start : paragraph.end]
    thought = not lexicon.words("thinking").isdisjoint(words_in(line))
    return line.startswith(("i ", "i'")) and "░" not in line and not thought


def _aside(paragraph: Span, text: Text) -> Span | None:
    """A remark to the user in the middle of a paragraph."""
    line = text.folded_narration[paragraph.start : paragraph.end]
    if not any(map(line.__contains__, lexicon.table("debris")["aside_signs"])):
        return None
    found = lexicon.pattern("debris.aside").search(
        text.folded_narration, paragraph.start, paragraph.end
    )
    return text.sentence_at(found.start()) if found else None


@check(SCRIPT_FORMAT, cases=lexicon.cases("form.scripting"), streams=True)
def scripting(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    cues = [p for p in text.paragraphs if lexicon.pattern("debris.speaker_cue").match(p.text)]
    cues = [cue for cue in cues if cue.start not in text.derive(displayed)] if cues[1:] else []
    for paragraph in cues if cues[1:] else ():
        yield Finding(
            "script_format", text.sentence_at(paragraph.start), "Speech is set as in a play."
        )
    for span in text.find(lexicon.pattern("debris.stage_direction")):
        if text.is_spoken(span.start):
            # Austen sets "(smiling)" so. Only a script has "(smiles)".
            sure = scene.planned is not None or not re.match(r"\(\w+ing", span.text)
            message = "A stage direction stands inside the speech."
            yield Finding("script_format", span, message, certain=sure)


@check(PLACEHOLDER, cases=lexicon.cases("form.placeholders"), streams=True)
def placeholders(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    found = list(text.find(lexicon.pattern("debris.placeholder")))
    notes = (span for span in text.find(_SET_OFF) if is_note(text, span))
    for span in (*found, *(note for note in notes if not any(map(note.overlaps, found)))):
        is_link = text.raw.startswith(("(", "["), span.end)
        if not is_link and not is_an_editors(span):
            yield Finding("placeholder", span, "A placeholder stands where text should be.")


@check(STRAY_SCRIPT, cases=lexicon.cases("form.scripts"), streams=True)
def scripts(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    if "\ufffd" in text.raw:
        for span in text.find("\ufffd+"):
            yield Finding("stray_script", span, "A character was lost in decoding.")
    foreign = [] if text.raw.isascii() else list(text.find(_NOT_LATIN))
    if sum(len(span.text) for span in foreign) > len(text.raw) / 5:
        return  # the book's own script
    for span in foreign:
        script = unicodedata.name(span.text[0], "").split(" ")[0]
        neighbours = text.raw[max(0, span.start - 1) : span.start] + text.raw[span.end :][:1]
        if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL") or (
            script != "LATIN" and any(map(str.isalpha, neighbours))
        ):
            yield Finding("stray_script", span, f"{script.title()} characters in Latin text.")
