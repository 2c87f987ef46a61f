"""Code that the project has already written under the hint's words, rebound to the place."""
