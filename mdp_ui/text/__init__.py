"""Words made from results: worked sums, tables and sentences, as HTML."""
