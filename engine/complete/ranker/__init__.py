"""The workspace and the types as a predictor of the next lexeme."""
