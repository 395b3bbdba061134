"""tantivy with one document per text element. Run as a program, it builds the index."""

import sys
from pathlib import Path

import tantivy
from workload import Query, text_elements, xml_files

_PER_PATH = {"paths": {"terms": {"field": "path", "size": 10_000}}}
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .build()
)


def build(source: Path, folder: Path) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=True, tokenizer_name="folded")
    schema.add_text_field("tag", tokenizer_name="raw", index_option="basic")
    schema.add_text_field("path", fast=True, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("file", stored=True, tokenizer_name="raw", index_option="basic")
    folder.mkdir()
    index = tantivy.Index(schema.build(), str(folder))
    index.register_tokenizer("folded", _ANALYZER)
    writer = index.writer(heap_size=256 << 20)
    for file in xml_files(source):
        name = str(file.relative_to(source))
        for path, text, _ in text_elements(file):
            if text:
                document = tantivy.Document()
                document.add_text("text", text)
                document.add_text("tag", path.rpartition("/")[2].lower())
                document.add_text("path", path)
                document.add_text("file", name)
                writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


class Tantivy:
    def __init__(self, folder: Path) -> None:
        self._index = tantivy.Index.open(str(folder))
        self._index.register_tokenizer("folded", _ANALYZER)
        self._searcher = self._index.searcher()

    def answer(self, query: Query) -> int:
        """Works out the total, the counts per path and the top ten, and gives the total."""
        schema, words = self._index.schema, query.words
        if query.form == "prefix":
            asked = tantivy.Query.regex_query(schema, "text", words[0] + ".*")
        elif query.form == "phrase":
            asked = tantivy.Query.phrase_query(schema, "text", list(words))
        else:
            occur = tantivy.Occur.Should if query.form == "or" else tantivy.Occur.Must
            terms = [tantivy.Query.term_query(schema, "text", word) for word in words]
            asked = tantivy.Query.boolean_query([(occur, term) for term in terms])
        if query.tag:
            tag = tantivy.Query.term_query(schema, "tag", query.tag.lower(), "basic")
            asked = tantivy.Query.boolean_query([(tantivy.Occur.Must, q) for q in (asked, tag)])
        self._searcher.search(asked, 10, count=False)
        buckets = self._searcher.aggregate(asked, _PER_PATH)["paths"]["buckets"]
        return sum(bucket["doc_count"] for bucket in buckets)


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
