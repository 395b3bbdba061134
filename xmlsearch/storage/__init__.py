"""The data folder, and how it changes without ever being half changed.

A writer puts new files in a `Draft`, syncs them, and makes them count with one database
transaction (`publishing`). Files never change. The `sweeper` removes those that nothing refers to.
The originals and the database are the user's data; everything under index/ can be rebuilt.
"""
