"""The composer: a typed grammar that reads English over the names at a place, and writes Java."""
