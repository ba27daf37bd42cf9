"""What lies between a socket and Django: connections, request bodies, and the threads that run the views."""
