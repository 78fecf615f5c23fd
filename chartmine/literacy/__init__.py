"""The modified visualization literacy test (VLAT): its charts and items, its experiments and their analysis."""
