"""From files to text, cells and TOML, and back. Nothing here knows what they describe."""
