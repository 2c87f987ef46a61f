"""The workspace's documented declarations, and those most like a given one."""
