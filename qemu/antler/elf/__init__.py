"""Reads ELF files, with pyelftools: contents, symbols, source lines and backtraces."""
