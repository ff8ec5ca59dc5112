"""Replacements for other libraries' token pooling. Each module needs its library, so import only the one you use."""
