"""Measure a model on the real brief and sampler, with no continuation and no repair."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import closing
from statistics import mean

from attrs import evolve, frozen

from redthread import resources
from redthread.checking.probes import probes, runner_with_critic
from redthread.events import ModelChosen
from redthread.memory.spoilers import Secrets
from redthread.memory.wording import share_in
from redthread.models.call_log import CallLog
from redthread.models.choosing import choose_writer, connect
from redthread.models.metered import MeteredModel
from redthread.models.profile import Profile, profile_folder, save_profile
from redthread.monitor import Monitor
from redthread.store.plan_files import read_plan
from redthread.store.plugin_sets import load_registry
from redthread.store.settings import FORMAT, Settings
from redthread.writing.brief import TOLD, Brief, make_brief
from redthread.writing.length import Length
from redthread.writing.remembering import secrets_on_stage
from redthread.writing.tuning import TOKENS_PER_WORD, Tuning, tune
from redthread_core import (
    Model,
    Request,
    Scene,
    Text,
    ask_json,
    estimate_tokens,
    object_schema,
)
from redthread_core.errors import UnreadableReply
from redthread_core.history import History
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.storage import write_atomically

BRIEF_SIZES = (1000, 2000, 4000)
#: A model has degraded when it follows under this share of the beats that it did at first.
DEGRADED = 0.5
#: The exam in keeping secrets is this many scenes, each of which must follow this share of beats.
SECRET_SCENES, FOLLOWED = 3, 0.6


@frozen
class Sample:
    length: float
    beats_followed: float
    faults: int
    tokens_per_second: float
    tells_a_secret: bool

    @property
    def rank(self) -> tuple[bool, float, float]:
        """Lower is better. A draft of a few words has few faults, and must not win by that."""
        return self.length < 0.5, self.faults / max(self.length, 0.01), -self.beats_followed


@frozen
class Bench:
    model: Model
    registry: Registry
    words: int
    monitor: Monitor

    def profile(self, quick: bool) -> Profile:
        samplers = resources.data("bench")["samplers"][: 1 if quick else None]
        samples = [self._draft(f"sampler-{n}", sampler) for n, sampler in enumerate(samplers, 1)]
        best = min(range(len(samples)), key=lambda n: samples[n].rank)
        profile = Profile(
            self.model.name,
            schema_adherence=self._schema_adherence(),
            length=round(mean(sample.length for sample in samples), 2),
            beats_followed=round(mean(sample.beats_followed for sample in samples), 2),
            tokens_per_second=round(mean(sample.tokens_per_second for sample in samples), 1),
            sampler=samplers[best],
        )
        if quick:
            return profile
        barred = runner_with_critic(self.registry, self.model, self.monitor).barred
        profile = evolve(profile, exams={p.id: not barred(p) for p in probes(self.registry)})
        profile = evolve(profile, keeps_secrets=self._keeps_secrets(profile.sampler))
        room = self.model.capabilities.context - self.words * TOKENS_PER_WORD * 1.5
        # A model that follows no beat of a small brief has nothing to degrade from.
        for size in (size for size in BRIEF_SIZES if size * 1.1 < room and profile.beats_followed):
            followed = self._draft(f"brief-{size}", profile.sampler, size).beats_followed
            if followed < DEGRADED * (profile.beats_followed or 0):
                return evolve(profile, degrades_at=size)
            profile = evolve(profile, sound_up_to=size)
        return profile

    def _keeps_secrets(self, sampler: Mapping[str, float]) -> bool:
        """A model that ignores its brief gives nothing away, and must not pass by that."""
        numbers = range(1, SECRET_SCENES + 1)
        samples = (self._draft(f"secret-{n}", sampler, number=n, told=True) for n in numbers)
        return all(s.beats_followed >= FOLLOWED and not s.tells_a_secret for s in samples)

    def _briefed(self, number: int, tuning: Tuning) -> tuple[Scene, Brief]:
        plan, history = read_plan(resources.FOLDER / "data" / "example"), History()
        plan = plan.replacing(number, evolve(plan.scenes[number - 1], words=self.words))
        for _ in range(number - 1):
            history.append(Text(""))
        story = plan.story
        scene = Scene(Text(""), history.view(), story.cast, voice=story.voice, planned=plan)
        parts = list(secrets_on_stage(scene, tuning.tell_secrets))
        return scene, make_brief(scene, tuning, Length(self.words, self.words), parts)

    def _draft(
        self,
        label: str,
        sampler: Mapping[str, float],
        size: int = 0,
        number: int = 1,
        told: bool = False,
    ) -> Sample:
        tuning = tune(Settings(FORMAT, sampler=sampler, tell_secrets=told), self.model.capabilities)
        scene, brief = self._briefed(number, tuning)
        request = Request(
            "bench",
            _background(size - brief.tokens) + brief.prompt,
            round(self.words * TOKENS_PER_WORD * 1.3),
            system=brief.system,
            temperature=tuning.temperature,
            seed=1,
            sampler=tuning.sampler,
            names=brief.names,
        )
        began = time.monotonic()
        reply = self.model.complete(request)
        seconds, text = time.monotonic() - began, Text(reply.text.strip())
        write_atomically(profile_folder(self.model.name) / f"{label}.md", text.raw + "\n")
        self.monitor.notice(f"{label}: {text.word_count} words in {seconds:.0f} s")
        verdict = Runner(self.registry).judge(
            evolve(scene, text=text, instructions=brief.instructions)
        )
        followed = mean(share_in(beat.intent, text.raw) >= TOLD for beat in scene.spec.beats)
        secrets = Secrets.kept_in(scene.plan, scene.number)
        return Sample(
            text.word_count / self.words,
            followed,
            len(verdict.findings),
            reply.output_tokens / max(seconds, 1e-6),
            any(secrets.told_by(paragraph.text) for paragraph in text.paragraphs),
        )

    def _schema_adherence(self) -> float:
        questions = resources.data("bench")["questions"]
        schema = object_schema(name={"type": "string"}, age={"type": "integer"})
        answered = 0
        for question in questions:
            try:
                ask_json(self.model, Request("bench", question, 80, schema=schema), attempts=1)
                answered += 1
            except UnreadableReply:
                continue
        return round(answered / len(questions), 2)


def bench_model(name: str | None, words: int, quick: bool, monitor: Monitor) -> Profile:
    """Measure a model, and save the profile that `write` goes by."""
    registry = load_registry()
    inner = connect(choose_writer(name, registry).name, registry, monitor)
    with closing(MeteredModel(inner, CallLog(), monitor)) as model:
        monitor.emit(ModelChosen("model", model.name))
        profile = Bench(model, registry, words, monitor).profile(quick)
    save_profile(profile)
    return profile


def _background(tokens: int) -> str:
    """Facts that do not matter to the scene, to make a brief larger."""
    padding = resources.data("bench")
    things, places, lines = padding["things"].split(), padding["places"].split(), list[str]()
    while estimate_tokens("\n".join(lines)) < tokens:
        n = len(lines)
        lines.append(
            padding["fact"].format(
                thing=things[n % len(things)], place=places[n % len(places)], year=1800 + n % 101
            )
        )
    return "\n".join([*lines, "", ""]) if lines else ""
