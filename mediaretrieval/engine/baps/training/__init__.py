"""Training the block classifier from pages whose main text is known."""
