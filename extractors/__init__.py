"""Archives, TeX, rendering, and reading data out of figures. Internal to chartmine."""
