"""Rules for test code: assertions and mocks, in the framework that the file has."""
