"""What is done to a hint and its place before the grammar reads them."""
