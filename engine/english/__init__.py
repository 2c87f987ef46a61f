"""Words, stems, opposites and the sentence encoder, for hints and Javadoc alike."""
