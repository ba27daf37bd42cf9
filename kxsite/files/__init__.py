"""What KX keeps on disk: uploaded originals and the builds made from them."""
