"""XML to flat tables of nodes and text.

`read_pieces` parses one file, safely and in bounded memory, into pieces of clean XML.
`tabulation.tabulate` turns a block's worth of pieces into arrays.
Nothing here reads a disk or a network.
"""

from xmlsearch.documents.options import ReadOptions
from xmlsearch.documents.pieces import Piece, read_pieces
from xmlsearch.documents.tagpath import parse_tag_path

__all__ = ["Piece", "ReadOptions", "parse_tag_path", "read_pieces"]
