"""After any sequence of the author's commands, the ledger is the one derived from scratch."""

from attrs import evolve
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from redthread.store.acts import acts
from redthread.store.run import Run
from redthread_core import Fact, Scene, Text
from redthread_core.book import cast_sheet
from redthread_core.history import History
from redthread_core.records import from_data
from tests.support import add_to_scene, saying

index = st.integers(0, 20)
colour = st.sampled_from(["blue", "brown", "green"])


def from_scratch(run, runner):
    """Read the files in scenes/ again, and apply the corrections. No commit's facts are used."""
    plan, pins, retracted, aliases = run.book.plan, {}, set(), {}
    for entry in run.journal.live():
        if entry.type == "pin":
            fact = from_data(entry.data["fact"], Fact)
            pins.pop((entry.data["scene"], fact.id), None)
            pins[entry.data["scene"], fact.id] = fact
            retracted.discard(fact.id)
        elif entry.type == "retract":
            retracted.add(entry.data["fact"])
        elif entry.type == "alias":
            aliases[entry.data["alias"]] = entry.data["entity"]

    def standing(read, scene_id, number):
        pinned = (fact for (at, _), fact in pins.items() if at == scene_id)
        return [evolve(f, scene=number) for f in (*read, *pinned) if f.id not in retracted]

    cast = plan.story.cast
    names = {name: c.name for c in cast for name in (c.name, *c.aliases)}
    history = History(standing(cast_sheet(plan.story), "", 0), names | aliases)
    for number, spec in enumerate(plan.scenes, 1):
        path = run.copy.path(number)
        text = Text(path.read_text("utf-8").strip() if path.exists() else "")
        read = runner.judge(Scene(text, history.view(), cast, voice=plan.story.voice)).facts
        history.append(text, standing(read, spec.id, number))
    return list(history.view().ledger)


def test_the_ledger_is_always_the_one_derived_from_scratch(
    cli, server, runner, tmp_path_factory, monkeypatch
):
    server.script = saying("Bo had red hair.")
    opened = []
    begin = Run.__init__
    monkeypatch.setattr(
        Run, "__init__", lambda self, path: opened.append(self) or begin(self, path)
    )

    class Author(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tmp_path_factory.mktemp("run")
            outline = "- Ana meets Bo.\n- Bo follows Ana.\n- Ana leaves Bo.\n- Bo waits for Ana."
            cli(
                "plan",
                "A coat.",
                "--out",
                self.folder,
                "--words",
                600,
                "--seed",
                1,
                "--outline",
                outline,
            )
            cli("write", self.folder, "--until", 2)
            self.earlier = []
            self.prose = set()

        @property
        def book(self):
            return Run(self.folder).book

        def state(self):
            book = self.book
            return (
                book.plan,
                list(book.ledger()),
                {k: c.verdict.text_hash for k, c in book.commits.items()},
            )

        def do(self, *command):
            before, done = self.state(), len(acts(Run(self.folder).journal))
            cli(*command, expect=None)
            if "book" in vars(opened[-1]):  # the command's own ledger, kept up step by step
                assert list(opened[-1].book.ledger()) == list(self.book.ledger())
            if len(acts(Run(self.folder).journal)) > done:
                self.earlier.append(before)

        def any_scene(self, n):
            return n % len(self.book.plan.scenes) + 1

        def lead(self):
            return self.book.plan.story.cast[0].name

        @precondition(lambda self: self.book.gap())
        @rule()
        def write(self):
            self.do("write", self.folder, "--until", self.book.gap())

        @precondition(lambda self: list(self.book.committed()))
        @rule(n=index, colour=colour)
        def edit_and_sync(self, n, colour):
            count = len(list(self.book.committed()))
            add_to_scene(self.folder, n % count + 1, f"{self.lead()}'s eyes were {colour}.")
            self.do("sync", self.folder)

        @rule(n=index)
        def rewrite(self, n):
            self.do("rewrite", self.folder, "--scene", self.any_scene(n))

        @rule(n=index, m=index, how=st.sampled_from(["move", "cut", "insert"]))
        def rearrange(self, n, m, how):
            more = {"move": [self.any_scene(m)], "cut": [], "insert": ["Bo rows."]}[how]
            self.do("scene", how, self.folder, self.any_scene(n), *more)

        @rule()
        def note(self):
            self.do("note", self.folder, "Keep Bo alive.")

        @rule(
            colour=colour,
            whose=st.sampled_from(["Bo", "the pilot"]),
            scene=st.sampled_from([0, 1, 2]),
        )
        def pin(self, colour, whose, scene):
            self.do("fact", "pin", self.folder, whose, "eyes", colour, "--scene", scene)

        @precondition(lambda self: list(self.book.ledger()))
        @rule(n=index)
        def retract(self, n):
            facts = list(self.book.ledger())
            self.do("fact", "retract", self.folder, facts[n % len(facts)].id)

        @rule()
        def alias(self):
            self.do("fact", "alias", self.folder, "the pilot", self.lead())

        @rule(name=st.sampled_from(["Eva", "Mira", "Ana"]))
        def rename(self, name):
            self.do("rename", self.folder, self.lead(), name, "--yes")

        @precondition(lambda self: self.earlier)
        @rule()
        def undo(self):
            cli("undo", self.folder)
            assert self.state() == self.earlier.pop()

        @invariant()
        def the_ledger_is_the_one_derived_from_scratch(self):
            assert list(self.book.ledger()) == from_scratch(Run(self.folder), runner)
            cli("verify", self.folder)

        @invariant()
        def no_prose_is_lost(self):
            now = {path.read_text("utf-8").strip() for path in self.folder.rglob("*.md")}
            journalled = {path.read_text("utf-8") for path in self.folder.glob("journal/texts/*")}
            assert self.prose <= now | journalled
            self.prose |= now

    patient = settings(
        max_examples=12, stateful_step_count=14, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Author, settings=patient)
