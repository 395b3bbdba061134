"""The commands of `xmlsearch` and `manage.py`."""
