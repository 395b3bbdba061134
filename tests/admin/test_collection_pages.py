from urllib.parse import parse_qs, urlencode

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from lxml import html

from tests.accounts import account, client_of, found, staff, superuser, text_of
from xmlsearch.models import Collection, Document, Job

LIST = "/admin/xmlsearch/collection/"
FILES = "/admin/xmlsearch/document/"
LETTERS = """<letters>
  <letter><from>Ada</from><subject>Harvest</subject><donor>Quill</donor><p>Häuser</p></letter>
  <letter><from>Bo</from><subject>Flood</subject><donor>Reed</donor><p>rain</p></letter>
</letters>"""


@pytest.fixture
def letters(ingest, run_jobs):
    collection = ingest("letters", {"all.xml": LETTERS, "box/more.xml": "<note>rain</note>"})
    Job.objects.all().delete()
    return collection


def save(client, collection, **changes):
    fields = {"name": collection.name, "language": collection.language, **changes}
    return client.post(f"{LIST}{collection.pk}/change/", fields, follow=True)


def html_form(response):
    """What a browser would send from the page's last form."""
    return parse_qs(urlencode(html.fromstring(response.text).forms[-1].form_values()))


def reindexes():
    return Job.objects.filter(kind="reindex").count()


def test_the_list_shows_contents_access_and_state(letters):
    Collection.objects.create(name="later", private=True)
    page = text_of(superuser().get(LIST))
    assert "lettersReady–Public2" in page
    assert "laterEmpty–Private0" in page


def test_a_collection_is_added_by_hand(db):
    superuser().post(f"{LIST}add/", {"name": "maps", "language": "en", "excluded_paths": "a"})
    assert Collection.objects.get().excluded_paths == "a"


def test_a_title_changes_at_once_with_no_reindex(letters):
    save(superuser(), letters, title="Family letters", title_path="from", record_tag="")
    assert "Family letters" in Client().get("/").text
    assert reindexes() == 0


def test_a_new_language_is_indexed_by_itself(letters, run_jobs):
    admin = superuser()
    assert found(admin, "Haus") == []
    assert "Reindex: waiting" in text_of(save(admin, letters, language="de"))
    run_jobs("reindex")
    assert found(admin, "Haus") == ["all.xml"]


def test_record_tag_and_title_path_shape_the_hits(letters, run_jobs):
    admin = superuser()
    page = text_of(save(admin, letters, record_tag="letter", title_path="from"))
    assert "The record tag “letter” matches 2 places" in page
    run_jobs("reindex")
    [hit] = admin.get("/api/search", {"q": "Flood", "limit": 5}).json()["hits"]
    assert hit["title"] == "Bo"


def test_an_exclusion_holds_from_the_moment_it_is_saved_and_can_be_undone(letters, run_jobs):
    admin = superuser()
    assert found(Client(), "Quill") == ["all.xml"]
    save(admin, letters, excluded_paths=" donor \r\n\r\ndonor")
    assert Collection.objects.get().excluded_paths == "donor"
    assert found(Client(), "Quill") == []
    run_jobs("reindex")
    assert (found(Client(), "Quill"), found(Client(), "Ada")) == ([], ["all.xml"])
    save(admin, letters, excluded_paths="")
    run_jobs("reindex")
    assert found(Client(), "Quill") == ["all.xml"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"excluded_paths": "doner"}, "“doner” matches nothing so far. Did you mean “donor”?"),
        ({"title_path": "letter/zzz"}, "title path “letter/zzz” matches nothing"),
        ({"language": "tlh"}, "no word endings for “tlh”"),
    ],
)
def test_a_setting_that_would_do_nothing_is_pointed_out(letters, changes, message):
    assert message in text_of(save(superuser(), letters, **changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"excluded_paths": "donor\nnote[@type="}, "“note[@type=” is not a tag path"),
        ({"record_tag": "letter, note"}, "is not a tag path"),
        ({"record_tag": "letter/@id"}, "not an attribute"),
        ({"title_path": "a b"}, "is not a tag path"),
        ({"language": "German"}, "Give a language code"),
        ({"name": "a/b"}, "letters, digits, dots"),
        ({"name": "other"}, "This name is taken"),
    ],
)
def test_a_bad_setting_is_refused_with_the_reason(letters, changes, message):
    Collection.objects.create(name="other")
    before = list(Collection.objects.values())
    assert message in text_of(save(superuser(), letters, **changes))
    assert list(Collection.objects.values()) == before


def test_settings_can_be_changed_while_the_index_is_damaged(letters, data_folder):
    for block in data_folder.glob("index/blocks/*"):
        block.write_bytes(b"damaged")
    save(superuser(), letters, excluded_paths="donor", private="on")
    assert Collection.objects.get().private


def test_a_private_collection_is_open_to_the_chosen_users_and_groups(letters):
    named, member, other = (account(is_staff=False) for _ in range(3))
    group = Group.objects.create(name="family")
    member.groups.add(group)
    save(superuser(), letters, private="on", users=[named.pk], groups=[group.pk])
    readers = [*map(client_of, (named, member, other)), Client()]
    assert [bool(found(reader, "Ada")) for reader in readers] == [True, True, False, False]


def test_choosing_readers_for_a_public_collection_is_taken_for_a_slip(letters):
    response = save(superuser(), letters, users=[account().pk])
    assert "Tick this to keep others out" in text_of(response)


def test_nobody_locks_themselves_out(letters):
    editor = staff("change_collection")
    assert "You are among its users" in text_of(save(editor, letters, private="on"))
    assert found(editor, "Ada") == ["all.xml"]


def test_reindexing_on_request(letters):
    action = {"action": "reindex", "_selected_action": [letters.pk]}
    staff("view_collection").post(LIST, action)
    assert reindexes() == 0
    staff("change_collection").post(LIST, action)
    assert reindexes() == 1


def test_deleting_a_collection_counts_its_files_and_needs_both_permissions(letters):
    address = f"{LIST}{letters.pk}/delete/"
    assert staff("delete_collection").post(address, {"post": "yes"}).status_code == 403
    allowed = staff("delete_collection", "delete_document")
    assert "Files: 2" in text_of(allowed.get(address))
    allowed.post(address, {"post": "yes"})
    assert found(allowed, "rain") == []
    assert not Collection.objects.exists()


def test_deleting_several_collections(letters, ingest):
    other, _ = (ingest(name, {f"{name}.xml": "<a>rain</a>"}) for name in ("other", "kept"))
    selected = {"action": "delete_selected", "_selected_action": [letters.pk, other.pk]}
    admin = superuser()
    assert "Files: 3" in text_of(admin.post(LIST, selected))
    admin.post(LIST, selected | {"post": "yes"})
    assert found(admin, "rain") == ["kept.xml"]


def test_files_are_found_by_collection_name_and_problem(letters, ingest):
    ingest("other", {"else.xml": "<a/>"})
    admin = superuser()

    def listed(**query):
        return [file.name for file in admin.get(FILES, query).context["cl"].result_list]

    assert listed(collection="letters") == ["all.xml", "box/more.xml"]
    assert listed(q="box/") == ["box/more.xml"]
    letters.documents.filter(name="all.xml").update(problem="its stored copy is damaged")
    assert "Some files cannot be read" in text_of(admin.get(LIST))
    assert listed(problem__isempty=0) == ["all.xml"]


def test_a_deleted_file_leaves_the_answers_at_once(letters):
    admin, document = superuser(), letters.documents.get(name="all.xml")
    assert found(admin, "rain") == ["all.xml", "box/more.xml"]
    admin.post(f"{FILES}{document.pk}/delete/", {"post": "yes"})
    assert found(admin, "rain") == ["box/more.xml"]


def test_deleting_files_of_several_collections_spares_their_namesakes(letters, ingest):
    other = ingest("other", {"all.xml": "<a>rain</a>", "box/more.xml": "<a>rain</a>"})
    doomed = [letters.documents.get(name="all.xml"), other.documents.get(name="box/more.xml")]
    selected = {"action": "delete_selected", "_selected_action": [file.pk for file in doomed]}
    staff("view_document").post(FILES, selected | {"post": "yes"})
    assert Document.objects.count() == 4
    admin = superuser()
    question = admin.post(FILES, selected | {"index": 0, "select_across": 0})
    admin.post(FILES, html_form(question))
    assert found(admin, "rain", collection="letters") == ["box/more.xml"]
    assert found(admin, "rain", collection="other") == ["all.xml"]


def test_selecting_more_files_than_a_request_has_fields(letters, ingest, settings):
    many = ingest("many", {f"{n}.xml": "<a>rain</a>" for n in range(150)})
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 20
    admin, address = superuser(), f"{FILES}?collection=many"
    selected = {"action": "delete_selected", "index": 0, "select_across": 1}
    question = admin.post(address, selected | {"_selected_action": many.documents.first().pk})
    assert "Delete 150 files?" in text_of(question)
    assert "and 50 more" in text_of(question)
    admin.post(address, html_form(question))
    assert found(admin, "rain") == ["all.xml", "box/more.xml"]


def test_a_file_cannot_be_edited_or_added_as_a_row(letters):
    admin, document = superuser(), letters.documents.first()
    address = f"{FILES}{document.pk}/change/"
    assert admin.post(address, {"name": "other.xml"}).status_code == 403
    assert admin.post(address, {"_saveasnew": "1"}).url == "/admin/upload/"
    assert admin.get(f"{FILES}add/").url == "/admin/upload/"
    assert Document.objects.count() == 2
