"""Rules for paths, the contents of files, and the files in a folder."""
