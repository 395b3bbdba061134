"""The readers' site and the JSON API.

Every view gets its snapshot from `parameters`, which asks the catalog what this reader may see.
A view raises Refusal for bad input and UnknownCollection for what is absent or private; `errors`
turns both into responses. Pages are Jinja templates in templates/site/.
"""
