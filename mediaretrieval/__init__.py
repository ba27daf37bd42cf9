"""Libraries of images and web pages: upload, clusters, ranked search and curation."""
