"""Gradle's builds. Scripts are read, never run."""
