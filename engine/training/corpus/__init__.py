"""From folders and archives of Java to training records.

Training reads `records` alone, and must not need a parser or a JDK, so this package imports nothing by itself.
"""
