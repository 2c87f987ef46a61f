"""The pretrained language model: its download, its tokens and search over it."""
