"""What people have said about pictures: inside the files, and in sheets that come with them."""
