"""The admin in Chromium, against a real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, assert_accessible, assert_fits
from tests.installation import PASSWORD, Installation

MARKUP = "<img src=x onerror=alert(1)>.xml"
# The worker may forget a job of another kind between the list and the click.
LASTING_JOBS = "xmlsearch/job/?kind__exact=ingest"
BOX = {
    "box/a.xml": "<note>heron</note>",
    "box/1920/b.xml": "<note>heron</note>",
    "box/broken.xml": "<note>\n<p></note>",
    f"box/{MARKUP}": "<note>",
    "box/photo.jpg": b"\xff\xd8\xff\xe0",
}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("admin")) as installation:
        installation.ingest("first", {"a.xml": "<note>egret</note>"})
        installation.create_admin()
        yield installation


@pytest.fixture(scope="module")
def site(home):
    return home.serve()


def log_in(page, site, then="/admin/upload/"):
    page.goto(site.url + then)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(site.url + then)


def send(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name="Upload").click()


def drop(page, paths):
    """Drag from the desktop, as no page script can: the browser itself supplies the folders."""
    box = page.locator("#drop").bounding_box()
    dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": dragged}
        session.send("Input.dispatchDragEvent", event)


def documents(site, collection):
    hits = site.search("heron", collection=collection, limit=1000)["hits"]
    return sorted(hit["document"] for hit in hits)


def test_a_folder_is_uploaded_and_reported_on(page, site, home):
    log_in(page, site, "/admin/")
    page.get_by_role("main").get_by_role("link", name="Upload files").click()
    page.get_by_label("Choose a folder").set_input_files(home.write(BOX) / "box")
    expect(page.locator("#chosen-total")).to_contain_text("5 files")
    expect(page.get_by_label("Name", exact=True)).to_have_value("box")
    assert_accessible(page)
    send(page, "picked")

    expect(page.locator("#job-state")).to_contain_text("2 added, 1 skipped, 2 refused")
    expect(page.locator("#refused")).to_contain_text("box/broken.xml line 2:", use_inner_text=True)
    expect(page.locator("#refused")).to_contain_text(MARKUP)
    assert_accessible(page)
    assert documents(site, "picked") == ["box/1920/b.xml", "box/a.xml"]
    page.get_by_role("link", name="Search it").click()
    page.wait_for_url(f"{site.url}/?collection=picked")


def test_files_and_folders_are_dropped(page, site, home):
    # A browser lists a folder a hundred entries at a time.
    files = {f"many/{n}.xml": "<a>heron</a>" for n in range(250)} | {"lone.xml": "<a>heron</a>"}
    folder = home.write(files)
    log_in(page, site)
    drop(page, [folder / "many", folder / "lone.xml"])
    expect(page.locator("#chosen-total")).to_contain_text("251 files")
    send(page, "dropped")
    expect(page.locator("#job-state")).to_contain_text("251 added")
    assert documents(site, "dropped") == sorted(files)


def test_a_new_collection_is_named_after_its_archive_unless_a_name_is_typed(page, site):
    def choose(name):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": b"x"}
        page.get_by_label("Choose files").set_input_files(file)

    log_in(page, site)
    name = page.get_by_label("Name", exact=True)
    choose("Söhne Letters (2).tar.gz")
    expect(name).to_have_value("söhne-letters-2")
    choose("more.zip")
    expect(name).to_have_value("")
    name.fill("mine")
    page.get_by_role("button", name="Clear").click()
    choose("more.zip")
    expect(name).to_have_value("mine")


def test_a_slip_is_caught_before_sending_and_the_files_stay_chosen(page, site, home):
    log_in(page, site)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("alert")).to_have_text("Choose what to upload.")
    page.get_by_label("Choose files").set_input_files(home.write(BOX) / "box/a.xml")
    send(page, "first")
    expect(page.locator(".errorlist")).to_contain_text("This name is taken")
    assert_accessible(page)
    assert ["status of 400" in error for error in page.errors] == [True]
    page.errors.clear()

    page.get_by_label("Collection", exact=True).select_option("first")
    expect(page.get_by_label("Name", exact=True)).to_be_hidden()
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#job-state")).to_contain_text("1 replaced")


def test_uploading_works_without_javascript(open_page, site, home):
    page = open_page(java_script_enabled=False)
    log_in(page, site)
    page.get_by_label("Choose a folder").set_input_files(home.write(BOX) / "box")
    send(page, "plain")
    expect(page.locator("#job-state")).to_contain_text("2 added")
    assert documents(site, "plain") == ["box/1920/b.xml", "box/a.xml"]


def test_the_page_follows_a_job_from_no_worker_through_progress_to_its_report(page, installation):
    installation.ingest("first", {"a.xml": "<a/>"})
    installation.create_admin()
    site = installation.serve("--no-worker")
    log_in(page, site)
    page.get_by_label("Choose files").set_input_files(installation.write(BOX) / "box/a.xml")
    send(page, "late")
    expect(page.locator("#job-state")).to_contain_text("as soon as a worker is running")
    expect(page.locator("#trouble")).to_contain_text("No worker is running")

    job = "from xmlsearch.models import Job; Job.objects.filter(collection__name='late')"
    installation.python(f"{job}.update(state='running', progress=0.4)")
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 0.4)
    assert_accessible(page)
    installation.python(f"{job}.update(state='failed', error='The disk is full.')")
    expect(page.locator("#job-outcome")).to_contain_text("The disk is full.")
    assert_accessible(page)

    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#job-state")).to_contain_text("Waiting")
    installation.start("worker")
    expect(page.locator("#job-state")).to_contain_text("1 added")
    expect(page.locator("#trouble .notice")).to_have_count(0)


@pytest.mark.parametrize("look", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_each_page_is_accessible_and_fits(open_page, site, look):
    page = open_page(**look)
    log_in(page, site, "/admin/")
    lists = ["xmlsearch/collection/", "xmlsearch/document/", LASTING_JOBS]
    for path in ["", "upload/", *lists]:
        page.goto(f"{site.url}/admin/{path}")
        assert_accessible(page)
        assert_fits(page)
        if path in lists:
            page.locator("#result_list tbody th a").last.click()
            page.wait_for_url("**/change/*")
            assert_accessible(page)
            assert_fits(page)

    page.goto(f"{site.url}/admin/xmlsearch_tokens/token/add/")
    page.get_by_label("Name").fill("import")
    page.get_by_role("button", name="Save", exact=True).click()
    secret = page.locator("#secret").inner_text()
    assert_accessible(page)
    assert_fits(page)
    with site.request("/api/search", headers={"Authorization": f"Bearer {secret}"}) as response:
        assert response.status == 200


def test_a_long_file_name_wraps_on_a_phone(open_page, site, home):
    home.ingest("long", {"unbroken" * 15 + ".xml": "<note>stork</note>"})
    page = open_page(viewport=PHONE)
    log_in(page, site, "/admin/xmlsearch/document/?q=unbroken")
    document = site.url + page.locator("#result_list tbody th a").get_attribute("href")
    for url in (document, document.replace("/change/", "/delete/")):
        page.goto(url)
        assert_fits(page)
        assert page.locator(".breadcrumbs").evaluate("bar => bar.scrollWidth <= bar.clientWidth")


def test_a_job_has_the_same_breadcrumb_bar_as_a_stock_page(page, site):
    log_in(page, site, f"/admin/{LASTING_JOBS}")
    stock = page.locator(".breadcrumbs").bounding_box()
    page.locator("#result_list tbody th a").last.click()
    page.wait_for_url("**/change/*")
    assert page.locator(".breadcrumbs").bounding_box() == stock
