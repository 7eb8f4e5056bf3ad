"""Words made from results: numbers, names, sums and sentences, as HTML."""
