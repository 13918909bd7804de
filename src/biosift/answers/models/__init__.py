"""The readers: ideal, yes/no, spans and reranking."""
