"""Reads the records and the machine state that the audits judge."""
