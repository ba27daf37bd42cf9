"""What the two apps' engines share. Nothing here imports Django."""
