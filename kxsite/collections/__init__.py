"""What datasets and libraries have in common. Its models are abstract, so it is not a Django app."""
