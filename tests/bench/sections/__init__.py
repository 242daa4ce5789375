"""One module for each table of the benchmark.

A module here is found by its name. The first line of its docstring is the table's title, and its
`run(bench: Bench) -> Iterator[Row]` yields the rows.
"""
