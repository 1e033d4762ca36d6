"""How large a table may be."""

MAX_BYTES = 20 * 2**20
MAX_RESULTS = 25_000
MAX_COLUMNS = 200
MAX_ROWS = 30_000  # leaves room for headers, footnotes and mixes not yet tested
MAX_UNPACKED_BYTES = 150 * 2**20
MAX_WORKBOOK_MEMORY = 800 * 2**20
MAX_WORKBOOK_CPU_SECONDS = 15

TOO_LONG = f"geomodels reads up to {MAX_RESULTS:,} results; split the table or remove some rows."
