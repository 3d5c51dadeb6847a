"""Evaluates rendered units. Every command and server gets its findings from here."""
