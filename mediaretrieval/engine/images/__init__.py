"""What people have said about pictures: inside the files, and in sidecars and sheets that come with them."""
