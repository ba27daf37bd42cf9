"""How well the models do: by paper 1's protocol on rows, and by the user's on descriptions."""
