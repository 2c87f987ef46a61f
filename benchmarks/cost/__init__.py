"""What the server costs, over the wire: python -m benchmarks.cost {startup,scale,soak} PROJECT

Run `limner setup` first.
"""
