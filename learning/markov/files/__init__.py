"""Model files: bytes become text, text a table or a TOML document, and either a `Model`.

The readers raise `InputError` with the line and the cause; `loading` adds the file's name.
"""
