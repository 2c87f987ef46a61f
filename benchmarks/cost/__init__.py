"""What the server costs, over the wire: python -m benchmarks.cost {startup,scale,soak} PROJECT

Linux only. Run `limner setup` first.
"""
