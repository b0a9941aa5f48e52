"""What a brief says of the book so far, line by line, each with how much the scene needs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from redthread.memory import passages, recall
from redthread.memory.people import confirmed_deaths, death_of, mentioned
from redthread.memory.so_far import NEAR_SCENES, record_of, story_so_far
from redthread.memory.spoilers import Secrets
from redthread.memory.wording import stems
from redthread.resources import as_sentence, data, listed
from redthread.writing.brief import SO_FAR, Need, Part, work_of
from redthread.writing.tuning import Tuning
from redthread_core import Fact, Scene, Source, count_words, estimate_tokens
from redthread_core.book import Book, Commit
from redthread_core.registry import Registry

#: The avoid-list is this long, and is drawn from this many recent scenes.
AVOIDED, RECENT_SCENES = 6, 8
#: A model that has copied an ending this often in the recent scenes is not shown the next.
ECHOES = 2
#: How much of the last scene's ending is shown, to a weak model and to any other.
TAIL_WORDS = {True: 35, False: 90}
#: A model that reads well enough to make a record is shown this much of the book's own manner.
MANNER_WORDS = 300
#: A longer source sentence costs more than it tells, and invites copying.
QUOTE_WORDS = 25
FIRST_FACTS, DEATHS, OPEN_THREADS, OTHERS, SCENES_AHEAD = 6, 4, 5, 16, 6
#: A fact of the premise is urged on the first scenes, until the book has this share of its words.
URGED_SCENES, SHOWN = 4, 0.6
_ABLATED = {
    "facts": ("facts", "knowledge", "passages"),
    "tail": ("tail",),
    "avoid_list": ("avoid",),
    "story_so_far": SO_FAR,
}


def remembered(book: Book, scene: Scene, tuning: Tuning, registry: Registry) -> list[Part]:
    memory = _Memory(book, scene, tuning, registry, Secrets.kept_in(scene.plan, scene.number))
    ablated = {section for name in tuning.without for section in _ABLATED.get(name, ())}
    parts = (
        *memory.so_far(),
        *memory.facts(),
        *memory.threads(),
        *memory.quoted(),
        *memory.seam(),
        *memory.others(),
        *memory.ahead(),
    )
    return [
        part
        for part in dict.fromkeys(parts)
        if part.section not in ablated
        and (tuning.tell_secrets or not memory.secrets.told_by(part.text))
    ]


def with_whole_scenes(parts: list[Part], scene: Scene, tuning: Tuning, spare: int) -> list[Part]:
    """As many as `spare` tokens hold, in place of the notes on them.

    A summary loses the details that a scene must agree with. Told both, a writer takes each note
    for something to bring up again.
    """
    if "story_so_far" in tuning.without:
        return parts
    events, owed = work_of(scene)
    shown = {}
    for number in passages.scenes_bearing_on(scene, " ".join((*events, *owed, scene.spec.summary))):
        if "tail" in tuning.without and number == scene.number - 1:
            continue
        day, raw = scene.plan.scenes[number - 1].day, scene.past.texts[number - 1].raw.strip()
        text = _say("whole", number=number, when=_say("on_day", day=day) * bool(day), text=raw)
        if (tokens := estimate_tokens(text)) <= spare:
            shown[number], spare = text, spare - tokens

    def is_shown(part: Part) -> bool:
        quoted = part.section == "passages" and any(part.text in text for text in shown.values())
        return part.scene in shown or quoted or (part.section == "manner" and bool(shown))

    whole = (Part("scenes", shown[number], Need.SOME, number) for number in sorted(shown))
    return [*(part for part in parts if not is_shown(part)), *whole]


def secrets_on_stage(scene: Scene, told: bool) -> Iterator[Part]:
    """Who is hiding something and what they claim, or the truth too if the writer is `told` it."""
    spec, story, secrets = scene.spec, scene.story, Secrets.kept_in(scene.plan, scene.number)
    for thread in secrets.threads:
        knowing = [name for name in thread.known_to if name in spec.cast]
        in_scene = any(turn.thread == thread.id for turn in spec.transitions)
        if told and (knowing or in_scene or thread.main):
            line = _say("truth", secret=as_sentence(thread.secret))
            line += _say("truth_known", names=listed(thread.known_to)) * bool(thread.known_to)
            yield Part("secrets", line, Need.MUCH)
        names = [story.short_name(name) for name in knowing if name != spec.viewpoint]
        line = "" if told else _say("hides", names=listed(names))
        if thread.cover and not secrets.told_by(thread.cover):
            line += _say("cover", names=listed(names), cover=as_sentence(thread.cover))
        if names and line:
            yield Part("secrets", line.strip(), Need.MUCH)


def _say(wording: str, **fields: object) -> str:
    line: str = data("brief")[wording]
    return line.format(**fields)


@frozen
class _Memory:
    book: Book
    scene: Scene
    tuning: Tuning
    registry: Registry
    secrets: Secrets

    @property
    def _work(self) -> list[str]:
        spec, clues = self.scene.spec, self.scene.story.clues
        events, owed = work_of(self.scene)
        return [*events, *owed, spec.summary, *(clues[clue].seen for clue in spec.plants)]

    @property
    def _reveals(self) -> bool:
        plan = self.scene.plan
        return any(t.main and plan.reveal_scene(t) == self.scene.number for t in plan.story.threads)

    def so_far(self) -> Iterator[Part]:
        needs = {"farthest": Need.SLIGHT, "far": Need.SLIGHT, "near": Need.SOME, "last": Need.MUCH}
        for recap in story_so_far(self.book, self.scene.number):
            spec, text, led = self.scene.plan.scenes[recap.first - 1], recap.text, self.tuning.led
            if spec.setting and recap.distance in ("near", "last") and not self.tuning.weak:
                text = f"{as_sentence(spec.setting)} {text}"
            text = _say("dated", day=spec.day, text=text) if spec.day and not led else text
            previous = recap.last == self.scene.number - 1
            need = Need.VITAL if previous else needs[recap.distance]
            yield Part(recap.distance, text, need, recap.first * (recap.first == recap.last))

    def facts(self) -> Iterator[Part]:
        scene, spec, story = self.scene, self.scene.spec, self.scene.story
        work = " ".join((*self._work, spec.setting))
        people = list(dict.fromkeys((*spec.cast, *mentioned(work, story))))
        for name in sorted(self._dead(), key=lambda name: name not in people)[:DEATHS]:
            yield Part("facts", _say("dead", name=name), Need.MUCH)
        for rank, fact in enumerate(recall.relevant_facts(scene, people, work)):
            if self.tuning.led and fact.predicate == "looks":
                continue  # it would recite them in every paragraph
            if fact.scene or not self.secrets.hinted_by(fact.object):
                need = Need.MUCH if rank < FIRST_FACTS else Need.SOME
                yield Part(
                    "facts", _fact(fact), need, fact.scene * (fact.source is not Source.AUTHOR)
                )
        for name in spec.cast:
            for fact in recall.knowledge(scene, name, work):
                line = _say("knows", name=story.short_name(name), known=as_sentence(fact.object))
                need = Need.MUCH if name == spec.viewpoint else Need.SOME
                yield Part("knowledge", line, need, fact.scene)
        yield from self._unshown()

    def _unshown(self) -> Iterator[Part]:
        scene, story, on_stage = self.scene, self.scene.story, {*self.scene.spec.cast}
        if self.tuning.led and scene.number > 1:
            # Urged twice, a led writer makes the book about it.
            on_stage -= {n for spec in scene.plan.scenes[: scene.number - 1] for n in spec.cast}
        urged = scene.number <= URGED_SCENES and not (scene.last or self._reveals)
        for promise in story.promises if urged and on_stage else ():
            here = {*mentioned(promise.text, story)[:1]} <= on_stage
            if promise.kind == "fact" and here and passages.share_said(scene, promise.text) < SHOWN:
                yield Part("unshown", promise.text, Need.MUCH)

    def others(self) -> Iterator[Part]:
        """Those off stage, lest the writer make up another holder of their office."""
        if self.tuning.weak:
            return
        spec, story = self.scene.spec, self.scene.story
        described = {*spec.cast, *mentioned(" ".join(self._work), story)}
        for person in [c for c in story.cast if c.name not in described][:OTHERS]:
            if role := self.secrets.without_hints(person.role).rstrip("."):
                yield Part("others", _say("other", name=person.name, role=role), Need.SOME)

    def ahead(self) -> Iterator[Part]:
        """What is planned next, lest the writer use it up or invent what rules it out."""
        plan, told = self.scene.plan, self.tuning.tell_secrets
        if self.tuning.weak:
            return
        if told and plan.story.synopsis:
            yield Part("synopsis", plan.story.synopsis, Need.SLIGHT)
        later = range(self.scene.number + 1, len(plan.scenes) + 1)
        for number in later[:SCENES_AHEAD]:
            if not told and self.secrets.spoilt_by_scene(plan, number):
                return
            summary = plan.scenes[number - 1].summary
            if summary and (told or not self.secrets.hinted_by(summary)):
                yield Part("ahead", as_sentence(summary), Need.SLIGHT)

    def _dead(self) -> list[str]:
        """A death that was only read is left unsaid while the plan still needs the person."""
        scene, ledger = self.scene, self.scene.past.ledger
        needed = {name for spec in scene.plan.scenes[scene.number - 1 :] for name in spec.cast}
        dead = {*confirmed_deaths(self.book, ledger), *scene.plan.dead_before(scene.number)}
        dead |= {c.name for c in scene.cast if death_of(c.name, ledger)} - needed
        dead -= self.secrets.secretly_dead(scene.plan, scene.number)
        return [] if scene.spec.flashback else [c.name for c in scene.cast if c.name in dead]

    def threads(self) -> Iterator[Part]:
        yield from secrets_on_stage(self.scene, self.tuning.tell_secrets)
        scene, plan, story = self.scene, self.scene.plan, self.scene.story
        here, waiting = {turn.thread for turn in scene.spec.transitions}, []
        for thread in sorted(story.threads, key=lambda t: (not t.main, t.id not in here)):
            turns, reveal = plan.turns(thread), plan.reveal_scene(thread) or scene.number
            if turns and turns[0][0] <= scene.number < turns[-1][0] and thread.name:
                answered = thread.secret and reveal <= scene.number
                if not (answered or self.secrets.hinted_by(thread.name)):
                    waiting.append(thread.name)
            if thread.secret and reveal < scene.number and (thread.main or thread.id in here):
                knowing = {*thread.known_to, *plan.scenes[reveal - 1].cast}
                names = [story.short_name(name) for name in scene.spec.cast if name in knowing]
                line = _say("revealed", secret=as_sentence(thread.secret))
                line += _say("witnesses", names=listed(names)) if names else ""
                yield Part("revealed", line, Need.VITAL if thread.id in here else Need.MUCH)
        yield from (Part("open", as_sentence(name), Need.SOME) for name in waiting[:OPEN_THREADS])

    def quoted(self) -> Iterator[Part]:
        book, scene = self.book, self.scene
        shown = [
            passages.planting(book, scene.story.clues[c], scene.number) for c in scene.spec.pays
        ]
        for passage in filter(None, shown):
            yield Part("planting", _say("planting", passage=passage), Need.VITAL)
        for passage in passages.recalled(scene, self._work):
            if passage not in shown:
                yield Part("passages", passage, Need.MUCH)
        # A weak model copies whatever it is shown.
        for commit in self._recent()[: 0 if self.tuning.weak else NEAR_SCENES][::-1]:
            for claim in record_of(commit).of("quote"):
                if count_words(claim.quote) <= 2 * QUOTE_WORDS and claim.quote not in shown:
                    yield Part("passages", claim.quote, Need.SLIGHT)

    def seam(self) -> Iterator[Part]:
        previous, faults = self.scene.previous, Counter[str]()
        worn: Counter[str] = Counter()
        for commit in self._recent():
            noted = [(f.kind, f.about) for f in commit.verdict.findings]
            noted += [(step.kind, step.about) for step in commit.steps]
            noted += commit.provenance.get("stopped_for", [])
            tags = {kind: getattr(self.registry.kinds.get(kind), "tags", ()) for kind, _ in noted}
            faults.update({tag for own in tags.values() for tag in own})
            worn.update(about for kind, about in noted if "worn" in tags[kind] and about)
        # A writer that obeys would twist its grammar to do without "she had".
        tics = [tic for tic, _ in worn.most_common() if stems(tic) or not self.tuning.trusted]
        yield from (Part("avoid", tic, Need.SOME) for tic in tics[:AVOIDED])
        words = TAIL_WORDS[self.tuning.weak]
        if self.tuning.trusted:
            words = MANNER_WORDS
            opening = passages.head(self.scene.past.texts[0], words)
            yield from [Part("manner", opening, Need.SOME)] * bool(opening)
        ending = passages.tail(previous, words) if previous else ""
        if ending and faults["echo"] < ECHOES:
            yield Part("tail", ending, Need.VITAL, self.scene.number - 1)

    def _recent(self) -> list[Commit]:
        """The newest first."""
        numbers = range(self.scene.number - 1, self.scene.number - 1 - RECENT_SCENES, -1)
        return list(filter(None, map(self.book.commit_at, numbers)))


def _fact(fact: Fact) -> str:
    line = _say("fact" if recall.is_vouched(fact) else "hearsay", fact=fact)
    return line + _say("source", fact=fact) * (0 < count_words(fact.quote) <= QUOTE_WORDS)
