"""Rules for lists, arrays and maps that go by position or by key, beyond what a stream says."""
