"""Libraries of images: upload, clusters, ranked search and curation."""
