"""From images and pages to clusters and ranked results. Nothing here imports Django."""
