"""The `xmlsearch` command: Django's command line, over a data folder that prepares itself."""

import gc
import io
import os
import resource
import sys
import warnings

COMMANDS = {
    "serve": "run the site and its worker",
    "ingest": "add or replace files, folders and archives",
    "search": "search from the terminal",
    "export": "write every hit as CSV, JSON Lines or XML",
    "list": "list the collections, or the files of one",
    "configure": "show or change a collection's settings",
    "delete": "delete files or a collection",
    "neighborhood": "build a collection's suggestions now",
    "reindex": "rebuild the index from the originals",
    "compact": "merge index blocks and give back the space of deleted files",
    "verify": "check everything stored",
    "backup": "copy everything stored, even while the site runs",
    "restore": "fill an empty installation from a backup",
    "worker": "run a worker alone",
}
# These never show a page, and start sooner without the admin and the site.
HEADLESS = COMMANDS.keys() - {"serve", "backup", "restore"}
# Django's own commands that use the database or the secret key.
DJANGO_DATABASE_COMMANDS = {
    *("changepassword", "clearsessions", "createsuperuser", "dbshell", "dumpdata", "loaddata"),
    *("check", "migrate", "shell", "showmigrations"),
}


def configure_process() -> None:
    """Set what every process needs before Django and NumPy are imported."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "xmlsearch.settings"
    # Private collections and sessions stay private even in a folder that others can list.
    os.umask(0o077)
    # Work is spread over processes, so a pool of BLAS threads in each would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Compiling Whoosh warns of its escapes, and not every installer compiles it beforehand.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*\bwhoosh\b")
    # Each open block, and each file of an upload, holds a descriptor.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    # Imports and ingests make many objects and few cycles; the default looks for them too often.
    gc.set_threshold(50_000, 20, 20)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks a letter
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in ("-h", "--help"):
        print("usage: xmlsearch COMMAND [--help]\n")
        print("\n".join(f"  {name:<14}{purpose}" for name, purpose in COMMANDS.items()))
        print("\n`xmlsearch help` lists Django's commands too, such as createsuperuser.")
    elif command in ("version", "--version"):
        from importlib.metadata import version

        print(f"xmlsearch {version('xmlsearch')}")
    else:
        _run_django(command)


def _run_django(command: str) -> None:
    configure_process()
    gc.disable()  # What is imported stays, so there is nothing to collect yet.
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, load_command_class

    try:
        settings.INSTALLED_APPS = (
            settings.CORE_APPS if command in HEADLESS else settings.INSTALLED_APPS
        )
        if command in DJANGO_DATABASE_COMMANDS:
            django.setup()
            from xmlsearch.storage.preparation import prepare

            prepare()
        elif command in COMMANDS:
            django.setup()
            load_command_class("xmlsearch", command)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    gc.freeze()
    gc.enable()
    try:
        execute_from_command_line(sys.argv)
    finally:
        gc.freeze()  # The process is ending: taking its modules apart would only delay that.
