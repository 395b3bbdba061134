"""An XML search engine: point it at any XML and get a search site."""
