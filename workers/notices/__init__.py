"""Notices by mail and webhook: which are wanted, their words, and their delivery."""
