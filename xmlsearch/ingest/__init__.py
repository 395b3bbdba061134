"""From files, folders and archives to a changed collection.

`listing` finds the files, `building` reads them into blocks on every core, and `ingesting`
publishes the result in one transaction. A refused file changes nothing, and never stops the rest.
Nothing from an archive is ever written under its own name.
"""
