"""A content pack as a folder of TOML and CSV files, as people edit and save them."""
