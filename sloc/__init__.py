"""sLoc (Bouskila and Pottenger): counts in, knowledge neighborhood out.

`extraction` finds the concepts of a `stream.Stream`. `hierarchy` builds a leaf's neighborhood
from them, and an interior node's from its children. `storage` keeps a neighborhood as one
memory-mapped file. `suggest` and `topics` read it, and need only NumPy: SciPy is for building.

The package knows nothing of XML, the index or Django, and the same input gives the same output.
"""
