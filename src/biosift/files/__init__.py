"""Opening, decoding, limits and atomic writing."""
