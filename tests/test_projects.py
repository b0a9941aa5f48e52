"""The projects of writing programs: each holds the same book, and some things that are not it."""

import pytest

from redthread.manuscript.reading import read_manuscript
from redthread_core import InputError
from tests.documents import A, C, chapters, left_out, put, rtf, texts, zipped
from tests.support import snapshot

SECOND, CUT = "The ferry had gone TODO, and *nobody* knew why.", "This page was cut."


def scrivener(folder, path="Data/{}/content.rtf", key="UUID"):
    def item(name, title, *children, kind="Text", included=True):
        meta = "<IncludeInCompile>Yes</IncludeInCompile>" * included
        return (
            f'<BinderItem {key}="{name}" Type="{kind}"><Title>{title}</Title><MetaData>{meta}'
            f"</MetaData><Children>{''.join(children)}</Children></BinderItem>"
        )

    ebb = item(1, "Ebb", item(9, "Dawn"), item(2, "Noon"), item(3, "Old", included=False))
    draft = item(0, "Draft", ebb, item(4, "Flood", item(5, "Dark")), kind="DraftFolder")
    note = r"\{\\Scrv_annot \\color=\{\\R=1.0\\G=0.0\\B=0.0\} \\text=Colder?\\end_Scrv_annot\}"
    second = SECOND.replace("*nobody*", r"{\i nobody}")
    contents = {9: f"<$Scr_Ps::0>{A}<!$Scr_Ps::0>{note}", 2: second, 3: CUT, 5: C, 6: CUT}
    files = {f"Files/{path.format(name)}": rtf(text) for name, text in contents.items()}
    binder = f"<Binder>{draft}{item(7, 'Trash', item(6, 'Older'), kind='TrashFolder')}</Binder>"
    return put(folder / "b.scriv", files | {"b.scrivx": f"<Project>{binder}</Project>"})


def scrivener_2(folder):
    return scrivener(folder, "Docs/{}.rtf", "ID")


def novelwriter(folder, suffix="nwd", header="%%~name: x\n%%~kind: NOVEL/DOCUMENT\n"):
    def item(handle, parent, order, name, active="yes", kind="FILE"):
        return (
            f'<item handle="{handle}" parent="{parent}" order="{order}" type="{kind}" '
            f'class="NOVEL" layout="DOCUMENT"><name active="{active}">{name}</name></item>'
        )

    items = [
        item("r", "None", 0, "Novel", kind="ROOT"),
        item("a", "r", 10, "Dark"),
        item("f", "r", 2, "Dawn"),
        item("b", "f", 0, "Noon"),
        item("c", "f", 1, "Old", active="no"),
    ]
    contents = {
        "f": f"## Ebb\n\n@pov: Nessa\n% Synopsis: Colder?\n\n>> {A}[footnote:a1] <<\n[vspace:2]",
        "b": "### Noon\n\n" + SECOND.replace("*", "_").replace("ferry", "[b]fer[/b]ry"),
        "c": CUT,
        "a": f"##! Flood\n\n{C}",
    }
    files = {f"content/{handle}.{suffix}": header + text for handle, text in contents.items()}
    index = f"<novelWriterXML><content>{''.join(items)}</content></novelWriterXML>"
    return put(folder / "b", files | {"nwProject.nwx": index})


def novelwriter_with_toml(folder):
    return novelwriter(folder, "md", '+++\nname = "x"\n+++\n')


def manuskript_files():
    header = "title:    {}\nsummaryFull: Colder?\n             Yes.\ncompile:  {}\n\n\n{}".format
    return {
        "MANUSKRIPT": "1",
        "outline/2-Ebb/folder.txt": header("Ebb", 2, ""),
        "outline/2-Ebb/0-Dawn.md": header("Dawn", 2, A),
        "outline/2-Ebb/1-Noon.md": header("Noon", 2, SECOND),
        "outline/3-Old/folder.txt": header("Old", 0, ""),
        "outline/3-Old/0-Older.md": header("Older", 2, CUT),
        "outline/10-Flood/folder.txt": header("Flood", 2, ""),
        "outline/10-Flood/0-Dark.md": header("Dark", 2, C),
    }


def manuskript(folder):
    put(folder / "b", manuskript_files())
    return put(folder, {"b.msk": "1"}) / "b.msk"


def manuskript_zipped(folder):
    folder.mkdir(exist_ok=True)
    return zipped(folder / "b.msk", **manuskript_files())


def longform(folder):
    scenes = "  scenes:\n    - Ebb\n    - - Noon\n    - Flood\n"
    index = f"---\nlongform:\n  format: scenes\n  sceneFolder: /scenes\n{scenes}---\n"
    notes = {"Ebb": f"{A} %% Colder? %%", "Noon": SECOND, "Flood": C, "manuscript": CUT}
    files = {f"scenes/{name}.md": text for name, text in notes.items()}
    return put(folder / "b", files | {"Index.md": index})


PROJECTS = [
    scrivener,
    scrivener_2,
    novelwriter,
    novelwriter_with_toml,
    manuskript,
    manuskript_zipped,
    longform,
]


@pytest.mark.parametrize("make", PROJECTS)
def test_a_project_is_read_as_its_draft_in_its_own_order(tmp_path, make):
    for path in (make(tmp_path), tmp_path):
        book = read_manuscript([path])
        assert (chapters(book), texts(book)) == (["Ebb", "Flood"], [A, SECOND, C])
        assert CUT in left_out(book)["documents outside the draft"]
        assert "Colder?" in " ".join(left_out(book).values())


@pytest.mark.parametrize("make", PROJECTS)
def test_a_finding_names_its_document_and_nothing_is_written_into_the_project(cli, tmp_path, make):
    path = make(tmp_path / "work")
    before = snapshot(tmp_path / "work")
    (finding,) = cli("check", path, "--json", expect=1).json["findings"]
    assert finding["document"].endswith("Noon") and "Noon" in cli("check", path, expect=1).out
    cli("waive", path, finding["id"], "--reason", "Later.")
    assert cli("check", path, "--json").json["findings"] == []
    cli("import", path, "--out", tmp_path / "run")
    next((tmp_path / "work").glob("*.waivers.toml")).unlink()
    assert snapshot(tmp_path / "work") == before


def test_a_run_is_not_made_inside_a_project(cli, tmp_path):
    path = scrivener(tmp_path)
    assert "elsewhere" in cli("import", path / "b.scrivx", "--out", path / "run", expect=2).err


def test_two_projects_in_one_folder_are_not_mixed(tmp_path):
    scrivener(tmp_path), longform(tmp_path)
    with pytest.raises(InputError, match="more than one project"):
        read_manuscript([tmp_path])


def test_a_scene_that_the_index_lists_and_the_folder_lacks_is_named(tmp_path):
    (longform(tmp_path) / "scenes/Noon.md").unlink()
    with pytest.raises(InputError, match="'Noon'"):
        read_manuscript([tmp_path])
