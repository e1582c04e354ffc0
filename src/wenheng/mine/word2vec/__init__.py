"""Train word vectors (Mikolov et al. 2013), with gensim's defaults."""
