"""The Django admin: uploads, collections and their files, jobs, and API tokens.

Two checks guard every page. Django's model permissions say what a user may do, and the catalog
says to which collections: a private one that is not open to them is absent here too. Nothing here
touches the index; each change goes through `ingest`, `storage` or a job.
"""
