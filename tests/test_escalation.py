import pytest

from redthread.store.run import Run
from tests.support import edit
from trials import checks_table, scripted

REFUSAL = "I'm sorry, but I can't help with that request."


def only_when(condition):
    def script(request):
        return scripted.answer(request) if request.schema or condition(request) else REFUSAL

    return script


def escalation_of(folder):
    return Run(folder).book.commit_at(1).provenance["escalation"]


def test_a_fresh_draft_comes_first(cli, example, server):
    drafts = []

    def late(request):
        drafts.extend([request] * ("You are a novelist" in request.system and not request.history))
        return len(drafts) > 4

    server.script = only_when(late)
    cli("write", example, "--until", 1)
    assert escalation_of(example) == "a fresh draft"
    assert len({request.seed for request in drafts}) == len(drafts)


def test_then_beat_by_beat(cli, example, server):
    server.script = only_when(lambda r: "only its beginning" in r.prompt or r.history)
    cli("write", example, "--until", 1)
    assert escalation_of(example) == "drafting beat by beat"
    assert cli("status", example, "--json").json["rungs"]["rewrite"]["successes"] == 0


def test_then_the_scene_is_planned_again(cli, example, server):
    before = Run(example).book.plan.scenes[0]
    server.script = only_when(lambda r: "novelist" in r.system and "weed line" not in repr(r))
    cli("write", example, "--until", 1)
    after = Run(example).book.plan.scenes[0]
    assert escalation_of(example) == "re-planning the scene"
    assert after.beats != before.beats
    assert (after.words, after.transitions) == (before.words, before.transitions)
    assert (example / "plan.toml").read_text().startswith("# The scenes, in order.")


@pytest.mark.parametrize("locked", [False, True])
def test_a_hold_leaves_the_plan_as_it_was(cli, example, server, locked):
    edit(example / "plan.toml", "words = 750", f"words = 750\nlocked = {str(locked).lower()}")
    before = (example / "plan.toml").read_text()
    server.script = only_when(lambda request: False)
    outcome = cli("write", example, expect=1)
    assert ("re-planning" in outcome.err) != locked
    assert "refusal" in outcome.out
    assert (example / "plan.toml").read_text() == before
    assert (example / "held" / "wrack-1.md").read_text().strip() == REFUSAL


def test_the_best_of_several_drafts_is_kept(cli, example, server):
    best = scripted.prose(735, 3, ("Ottilie", "Barnabas"))
    repetitive = best.rpartition("\n\n")[0] + "\n\n" + best.partition("\n\n")[0][:110] + "."
    longer = best + "\n\nThe gulls came back to the roof, and the market opened for the day."
    drafts = iter([best + " It was [insert day].", repetitive, longer, best])
    server.script = lambda request: "{}" if request.schema else next(drafts)
    cli("write", example, "--until", 1, "--drafts", 4)
    assert (example / "scenes" / "0001-wrack.md").read_text("utf-8").strip() == best


def test_overuse_feeds_the_next_brief(cli, example, server):
    def with_a_tic(request):
        text = scripted.answer(request)
        return (
            text.replace(" it.", " it with great care.", 6)
            if "novelist" in request.system
            else text
        )

    server.script = with_a_tic
    cli("write", example, "--until", 1)
    assert "great care" in cli("brief", example, "--scene", 2).out.partition("overused these")[2]


def test_audit_fix_mends_an_authors_plan_and_keeps_their_comments(cli, example):
    edit(example / "plan.toml", 'depends = ["wrack"]', '# mine\ndepends = ["wrack", "inquest"]')
    assert "bad_dependency" in cli("audit", example, expect=1).out
    cli("audit", example, "--fix")
    assert '# mine\ndepends = ["wrack"]' in (example / "plan.toml").read_text()


def test_english_only_checks_skip_other_languages(cli, tmp_path):
    (tmp_path / "buch.txt").write_text(
        "Die Frau ging in das Haus und sie sagte nicht, was er wollte."
    )
    statuses = {c["id"]: c for c in cli("check", tmp_path / "buch.txt", "--json").json["checks"]}
    assert statuses["gloss"]["status"] == "skipped" and "de" in statuses["gloss"]["reason"]
    assert statuses["repeats"]["status"] == "ran"


def test_every_kind_can_be_explained(cli, registry):
    for kind in registry.kinds:
        told = cli("explain", kind, "--json").json
        assert told["what"] and told["why"] and told["false_alarm"] and told["example"], kind
    assert "deseam" in cli("explain", "seam-echo").out
    assert "did you mean 'loop'" in cli("explain", "lop", expect=2).err


def test_the_manuals_table_matches_the_registry(registry):
    page = checks_table.PAGE.read_text("utf-8")
    assert page.partition(checks_table.MARKER)[2] == checks_table.generated(registry)


def test_explain_lists_the_kinds_as_json_too(cli, registry):
    assert [kind["id"] for kind in cli("explain", "--json").json["kinds"]] == list(registry.kinds)
