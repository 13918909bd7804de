"""Finding sentences in a library."""
