"""From words to word vectors: pieces, windows, batches and back ends."""
