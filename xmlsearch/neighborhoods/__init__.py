"""Keeps sLoc's hierarchy in step with the collections.

A leaf is a set of pieces of documents, whichever blocks hold them at the moment. A node is named
by a hash of what is below it, so a change leaves every other node as it is, and building one twice
does no harm. A collection's old root serves until the new one is published, in one update.
"""
