"""Maven's projects, and the POMs that Gradle reads too."""
