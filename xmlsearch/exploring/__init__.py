"""What a reader can see beside the usual result. Nothing here knows Django.

Of a `Search`: its hits as a sorted list, and as a concordance. Of a snapshot: its tree of paths, an
overview of each collection, and ways to finish what is being typed. No search needs any of these.
"""
