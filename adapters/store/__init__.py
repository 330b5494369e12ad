"""The store on disk: one SQLite file, and the folders that it describes."""
